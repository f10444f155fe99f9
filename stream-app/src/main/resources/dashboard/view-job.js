// One job: its payload, its batch rules and its errors.
import {MOVE, POSTPONE, deleteButton, downloadButton, editButton, isFinished, retryButton} from './actions.js';
import {get, nullIfMissing} from './api.js';
import {h} from './dom.js';
import {WAITS, byteSize, count, duration, fullTime, number} from './format.js';
import {jsonBlock, locate, placeName} from './json.js';
import {card, code, empty, facts, heading, href, jobLink, lateness, meter, name, pill, queueLink, stacked, statusPill, time} from './parts.js';

/** The `when` that the list form stands for. */
const LIST_FORM = /^\(\(\$existing \| (.+)\) \+ \(\$new \| \1\)\) (?:\| unique.* )?\| length <= (\d+)$/;

/** A job's errors, the newest first. */
export async function readErrors(id) {
  const answer = await get(`dashboard/api/jobs/${id}/errors`).catch(nullIfMissing);
  return (answer?.errors ?? []).reverse();
}

export const job = {
  section: 'Jobs',
  title: (parameters) => `Job ${parameters.id ?? ''}`,

  async load({id = ''}, cluster) {
    await cluster;
    // Only an id may become a part of a path.
    if (!/^[0-9a-z]{14}$/.test(id)) return {};
    const [found, errors] = await Promise.all([get(`dashboard/api/jobs/${id}`).catch(nullIfMissing), readErrors(id)]);
    return {found, errors};
  },

  render({found, errors}, parameters) {
    if (!found) {
      return [heading('Job', name(parameters.id ?? '')), h('section.card', empty('There is no such job',
        h('p', 'It may have completed or been deleted. A completed job is kept only if its enqueue set a retention.')))];
    }
    return [
      heading([name(found.type), ' ', statusPill(found)],
        ['Job ', h('span.mono', found.id), ' in ', queueLink(found.queue)],
        retryButton(found, 'button.primary'), editButton(found, MOVE), editButton(found, POSTPONE), deleteButton(found)),
      h('div.columns',
        h('div',
          errors.length > 0 && card('Errors', h('ol.entries', errors.map(failure))),
          found.reasons && card('Why each item was rejected', reasons(found.reasons)),
          payload(found, parameters),
          found.batch && batch(found),
          found.traceparents && traces(found.traceparents)),
        h('div', card('Timeline', timeline(found)), card('Details', details(found)))),
    ];
  },
};

/** A large payload is fetched only for a download, since the page is read again every few seconds. */
function payload(found, {find, place: chosen}) {
  const {total, places} = find && !found.payload_bytes ? locate(found, find) : {places: []};
  const place = places[chosen] ?? places[0];
  const content = found.payload_bytes
    ? empty('Too large to show', h('p', 'It is stored in chunks. Download it to read it.'))
    : jsonBlock(found.payload, 'Payload', place);
  const link = (each, index) =>
    h('a', {href: href('job', {id: found.id, find, place: index}), 'aria-current': each === place && 'true'}, placeName(each, found));
  const where = place && h('div.tally', h('span', h('mark', name(find)), total > 1 ? ` is here ${number(total)} times:` : ' is'),
    total > 1 ? places.map(link) : h('b', placeName(place, found)), total > places.length && '…');
  const bytes = found.payload_bytes ?? new Blob([found.payload]).size;
  return card('Payload', [where, content], h('span.muted', byteSize(bytes)), downloadButton(found));
}

function failure(error) {
  return h('li', {key: `${error.attempt} ${error.failed_at}`},
    h('div.byline', h('b', `Attempt ${error.attempt}`), error.error_type && h('span.mono', error.error_type), time(error.failed_at)),
    h('p.message', error.cause),
    error.cause !== error.message && h('details', {open: true}, h('summary', 'The whole message'), code(error.message, 'Message')),
    error.backtrace && h('details', h('summary', 'Backtrace'), code(error.backtrace, 'Backtrace')));
}

function traces(traceparents) {
  return card('Traces', code(traceparents.join('\n'), 'Trace contexts'), h('span.muted', count(traceparents.length, 'traceparent')));
}

function reasons(list) {
  return code(list.map((reason, index) => `${index}: ${reason}`).join('\n'), 'Reasons, by item');
}

function batch(found) {
  const {key, when, fold, sealed, dedup_by: dedupBy, quiet, min_interval: minInterval} = found.batch;
  const [, path, limit] = LIST_FORM.exec(when) ?? [];
  const fill = limit && h('div.fill', meter(found.items, limit, 'Fill'), `${number(found.items)} of ${count(Number(limit), 'item')}`);
  return card('Batch', facts([
    ['Fill', fill],
    ['List', path === '.' ? 'The whole payload' : path && h('code', path)],
    ['Latest wins', dedupBy && stacked(h('code', dedupBy), 'a later item replaces one with an equal value there')],
    ['Quiet', quiet && stacked(quiet, 'with nothing joining, before a worker may take it')],
    ['Least interval', minInterval && stacked(minInterval, 'between the batches of its key')],
    ['Key', keyLink('batch_key', key)],
    ['When', h('code', when)],
    ['Fold', h('code', fold)],
  ]), sealed ? pill('plain', 'Sealed') : pill('good', 'Open'));
}

function keyLink(filter, key) {
  return h('a', {href: href('jobs', {[filter]: key})}, h('code', name(key)));
}

function timeline(found) {
  const moment = (at) => at && stacked(time(at), fullTime(at));
  const late = found.status === 'ready' && found.waiting_for !== 'pause' && lateness(found.deadline);
  return facts([
    ['Run at', moment(found.run_at)],
    ['Ready', found.ready_at !== found.run_at && moment(found.ready_at)],
    ['Deadline', late ? stacked(late, fullTime(found.deadline)) : !isFinished(found.status) && moment(found.deadline)],
    ['Leased', moment(found.dequeued_at)],
    ['Failed', moment(found.failed_at)],
    ['Completed', moment(found.completed_at)],
    ['Purge', moment(found.purge_at)],
  ]);
}

function details(found) {
  const {backoff, retention} = found;
  return facts([
    ['Waiting for', found.waiting_for && stacked(WAITS[found.waiting_for], h('code', found.waiting_for))],
    ['Tenant', found.tenant && keyLink('tenant', found.tenant)],
    ['Items', number(found.items)],
    ['Failures', number(found.attempts)],
    ['Retry limit', found.retry_limit],
    ['Stalls', found.stalls],
    ['Backoff', backoff && `base ${duration(backoff.base_ms)}, exponent ${backoff.exponent}, jitter ${duration(backoff.jitter_ms)}`],
    ['Retention', retention && `${duration(retention.completed_ms)} if completed, ${duration(retention.dead_ms)} if dead`],
    ['Order key', found.order_key && keyLink('order_key', found.order_key)],
    ['Unique key', found.unique_key && stacked(keyLink('unique_key', found.unique_key), `unique_while: ${found.unique_while}`)],
    ['Parent', found.parent_id && jobLink(found.parent_id)],
  ]);
}
