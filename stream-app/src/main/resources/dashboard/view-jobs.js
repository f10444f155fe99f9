// Pages of jobs that match a filter; and the same for the dead ones, with why they died.
import {deleteAllButton, deleteButton, retryAllButton, retryButton} from './actions.js';
import {get} from './api.js';
import {now} from './cluster.js';
import {h} from './dom.js';
import {STATUSES, WAITS, byteSize, duration, number, sum} from './format.js';
import {empty, heading, href, jobLink, name, queueLink, stacked, statusPill, table, time} from './parts.js';
import {readErrors} from './view-job.js';

const PAGE = 25;
const EXCERPT = 200;

/** By job and failure, so that a refresh asks only about what has failed since. */
let lastErrors = new Map();

export const jobs = {
  section: 'Jobs',
  title: () => 'Jobs',
  everyMs: 4000,
  load: (parameters, cluster) => readPage(filterOf(parameters), parameters, cluster),

  render(page, parameters) {
    const filter = filterOf(parameters);
    const nothing = Object.values(filter).some(Boolean)
      ? empty('No job matches', h('p', 'A completed job is kept only if its enqueue set a retention.'))
      : empty('No jobs', h('p', 'Nothing is waiting, running or kept.'));
    return [
      heading('Jobs', sorting('jobs', filter, page), page.jobs.length > 0 && [
        filter.status === 'dead' && retryAllButton(filter), deleteAllButton(filter)]),
      h('section.card', {key: 'list'},
        h('header', tabs(filter, page), filters('jobs', filter, page)),
        rows('jobs', filter, page, nothing, {
          Status: ['', (job) => stacked(statusPill(job.status), job.waiting_for && `waits for ${WAITS[job.waiting_for]}`)],
          Items: ['figure', (job) => number(job.items)],
          When: ['', when],
          Payload: ['wide', payload],
        })),
    ];
  },
};

export const dead = {
  section: 'Dead',
  title: () => 'Dead jobs',
  everyMs: 4000,

  async load(parameters, cluster) {
    const page = await readPage(filterOf(parameters, 'dead'), parameters, cluster);
    const errors = new Map();
    await Promise.all(page.jobs.map(async (job) => {
      const key = `${job.id} ${job.failed_at}`;
      job.error = lastErrors.get(key) ?? (await readErrors(job.id))[0];
      errors.set(key, job.error);
    }));
    lastErrors = errors;
    return page;
  },

  render(page, parameters) {
    const filter = filterOf(parameters, 'dead');
    const nothing = empty(filter.queue || filter.type || filter.id ? 'No dead job matches' : 'No dead jobs',
      h('p', 'A job comes here when it runs out of retries, or a worker kills it or rejects its items.'));
    return [
      heading('Dead jobs', ['These will not run again unless you retry them. ', sorting('dead', filter, page)],
        page.jobs.length > 0 && [retryAllButton(filter), deleteAllButton(filter)]),
      h('section.card', {key: 'dead'},
        h('header', filters('dead', filter, page)),
        rows('dead', filter, page, nothing, {
          Items: ['figure', (job) => number(job.items)],
          Died: ['', (job) => job.failed_at && time(job.failed_at)],
          'Last error': ['wide', cause],
        })),
    ];
  },
};

function filterOf({queue, type, id, status}, only) {
  return {status: only ?? status, queue, type, id};
}

/** The service walks back to an earlier page in the opposite order. */
async function readPage(filter, {sort, from, order}, cluster) {
  const onwards = sort === 'oldest' ? 'asc' : 'desc';
  const back = order !== undefined && order !== onwards;
  const [page, {queues}] = await Promise.all([
    get('jobs', {...filter, from, order: order ?? onwards, limit: PAGE}), cluster]);
  const cursor = (link) => {
    const query = link && new URL(link, location.href).searchParams;
    return query && {from: query.get('from'), order: query.get('order')};
  };
  const [ahead, behind] = [cursor(page.pages.next), cursor(page.pages.prev)];
  return {
    queues,
    sort,
    jobs: back ? page.jobs.reverse() : page.jobs,
    paged: Boolean(from),
    previous: back ? ahead : behind,
    next: back ? behind : ahead,
  };
}

function rows(view, filter, page, nothing, columns) {
  const step = (label, cursor) => cursor && h('a.button', {key: label, href: href(view, {...filter, sort: page.sort, ...cursor})}, label);
  const listed = table(page.jobs, (job) => job.id, {
    Job: ['lead', (job) => stacked(h('a', {href: href('job', {id: job.id})}, name(job.type)), h('span.mono', job.id))],
    Queue: ['', (job) => stacked(queueLink(job.queue), job.tenant && ['tenant ', name(job.tenant)])],
    ...columns,
    Actions: ['buttons', (job) => h('div.actions', retryButton(job), deleteButton(job))],
  });
  const none = page.paged ? empty('No jobs are left on this page') : nothing;
  return [
    page.jobs.length ? listed : none,
    (page.paged || page.next) && h('footer.actions',
      step('First', page.paged && {}), step('Previous', page.previous), step('Next', page.next)),
  ];
}

/** The queues' counts know nothing of types or ids, so with those filters the tabs have none. */
function tabs(filter, {queues, sort}) {
  const chosen = queues.filter((queue) => !filter.queue || filter.queue.split(',').includes(queue.name));
  const tab = (status, label) => {
    const counted = status ? [status] : Object.keys(STATUSES);
    const total = sum(chosen, (queue) => sum(counted, (each) => queue.jobs[each]));
    return h('a', {href: href('jobs', {...filter, status, sort}), 'aria-current': status === filter.status && 'true'},
      label, !filter.type && !filter.id && h('small', number(total)));
  };
  return h('nav.tabs', {'aria-label': 'Status'},
    tab(undefined, 'All'), Object.entries(STATUSES).map(([status, label]) => tab(status, label)));
}

function filters(view, filter, {queues, sort}) {
  function onsubmit(event) {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target));
    location.hash = href(view, {...filter, ...fields, id: fields.id.trim(), sort});
  }
  const field = (key, label, list) =>
    h('input', {name: key, value: filter[key] ?? '', placeholder: label, 'aria-label': label, autocomplete: 'off', list});
  return h('form.filters', {onsubmit},
    field('queue', 'Queue', 'queue-names'), field('type', 'Type'), field('id', 'Job id'),
    h('datalist', {id: 'queue-names'}, queues.map((queue) => h('option', {value: queue.name}))),
    h('button', 'Filter'));
}

function sorting(view, filter, {sort}) {
  const [current, other] = sort === 'oldest' ? ['oldest', 'newest'] : ['newest', 'oldest'];
  return [`The ${current} come first. `, h('a', {href: href(view, {...filter, sort: other})}, `Start with the ${other}`)];
}

function payload(job) {
  return job.payload_bytes ? h('span.muted', `Large: ${byteSize(job.payload_bytes)}`) : h('div.excerpt.mono', excerpt(job.payload));
}

function when(job) {
  const attempts = job.attempts > 0 && `failed ${job.attempts === 1 ? 'once' : `${number(job.attempts)} times`}`;
  const late = now() - job.deadline;
  const phrase = {
    scheduled: () => ['ready ', time(job.ready_at)],
    ready: () => (late > 0 ? h('b.late', `${duration(late)} late`) : ['due ', time(job.deadline)]),
    in_flight: () => ['leased ', time(job.dequeued_at)],
    completed: () => ['done ', time(job.completed_at)],
    dead: () => job.failed_at && ['died ', time(job.failed_at)],
  };
  return stacked([phrase[job.status]()], attempts);
}

function cause(job) {
  const message = job.error?.message ?? job.reasons?.[0];
  const origin = job.parent_id ? ['rejected from ', jobLink(job.parent_id)] : job.error?.error_type;
  return stacked(h('div.excerpt.lines', excerpt(message ?? 'No error was kept')), [origin]);
}

function excerpt(text) {
  return text.length > EXCERPT ? `${text.slice(0, EXCERPT)}…` : text;
}
