// What the lists of jobs and of dead jobs share: the count, a search's progress, the rows and the pages.
import {MOVE, deleteButton, editButton, refresh, retryButton} from './actions.js';
import {h} from './dom.js';
import {filterForm, filterOf, listHref} from './filter.js';
import {clockTime, count, number} from './format.js';
import {empty, href, meter, name, pager, queueLink, stacked, table} from './parts.js';
import {forgetSearch} from './search.js';

const WHILE_SEARCHING_MS = 200;

export function everyMs(page) {
  return page.search?.state === 'running' ? WHILE_SEARCHING_MS : 4000;
}

/** The form stays, so that the mistake can be mended. */
export function refusal(view, error, parameters) {
  return h('section.card', h('header', filterForm(view, filterOf(view, parameters))),
    empty('This filter cannot be used', h('p.message', error.message), h('a.button', {href: href(view)}, 'Clear it')));
}

/** What a list marks in the payloads. */
export function soughtIn(parameters) {
  return parameters.search ?? parameters.contains;
}

export function tally(view, parameters, {matches, search}) {
  const {state, figures = {}} = search ?? {};
  const found = count(matches, 'job');
  const percent = `${Math.floor(100 * figures.progress)}%`;
  const control = (text, change) => h('button', {key: text, onclick: () => (change(), refresh())}, text);
  const chip = (key, label) => parameters[key] && h('span.chip', {key}, label, name(parameters[key]),
    h('a', {href: listHref(view, parameters, {[key]: null}), 'aria-label': `Remove the ${key}`}, '×'));
  let text = [h('b', found), search?.isLong && [h('span', `as of ${clockTime(search.at)}`), control('Search again', forgetSearch)]];
  if (state === 'running') {
    text = [h('b', `${found} so far`), meter(figures.progress, 1, 'Search'),
      h('span', `${percent}, ${number(figures.scanned)} searched`), control('Cancel', search.cancel)];
  } else if (state === 'cancelled') {
    text = [h('b', `At least ${found}`), h('span', `Cancelled at ${percent}`), control('Search again', forgetSearch)];
  }
  return h('div.tally', {key: 'tally'}, text, chip('search', 'Id, key or item '), chip('error', 'Error '),
    figures.large_payloads > 0 && h('span', `${count(figures.large_payloads, 'large payload')} could not be searched.`),
    figures.filter_errors > 0 && h('span.late', `The jq failed for ${count(figures.filter_errors, 'job')}.`));
}

/** Says nothing of a search that has not been everywhere. */
export function noRows(parameters, {search}, nothing) {
  if (search && search.state !== 'done') return null;
  return parameters.from ? empty('No jobs are left on this page') : nothing;
}

export function rows(view, parameters, page, nothing, columns) {
  const link = (job) => h('a', {href: href('job', {id: job.id, find: soughtIn(parameters)})}, name(job.type));
  const listed = table(page.jobs, (job) => job.id, {
    Job: ['lead', (job) => stacked(link(job), h('span.mono', job.id))],
    Queue: ['', (job) => stacked(queueLink(job.queue), job.tenant && ['tenant ', name(job.tenant)])],
    Items: ['figure', (job) => number(job.items)],
    ...columns,
    Actions: ['buttons', (job) => h('div.actions', retryButton(job), editButton(job, MOVE), deleteButton(job))],
  });
  const step = (cursor) => cursor && listHref(view, parameters, cursor);
  return [
    page.jobs.length ? listed : noRows(parameters, page, nothing),
    pager({First: step(parameters.from && {}), Previous: step(page.previous), Next: step(page.next)}),
  ];
}

/** `first` names what comes first, with the newest and with the oldest at the top. */
export function sorting(view, parameters, first) {
  const oldest = parameters.sort === 'oldest';
  const [current, other] = oldest ? first.toReversed() : first;
  return [`The ${current} come first. `, h('a', {href: listHref(view, parameters, {sort: !oldest && 'oldest'})}, `Start with the ${other}`)];
}
