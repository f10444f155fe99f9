// Pages of the jobs that match a filter or a search.
import {bulkButtons} from './bulk.js';
import {h} from './dom.js';
import {filterForm, filterOf, listHref} from './filter.js';
import {STATUSES, WAITS, byteSize, number} from './format.js';
import {everyMs, refusal, rows, sorting, soughtIn, tally} from './job-list.js';
import {countIn, readPage} from './job-pages.js';
import {excerptAround, locate, placeName} from './json.js';
import {empty, heading, lateness, name, stacked, statusPill, time} from './parts.js';

const EXCERPT = 200;

export const jobs = {
  section: 'Jobs',
  title: ({search}) => (search ? `Search for ${search}` : 'Jobs'),
  everyMs,
  refusal: (error, parameters) => refusal('jobs', error, parameters),
  load: (parameters, cluster) => readPage('jobs', parameters, cluster),

  render(page, parameters) {
    const filter = filterOf('jobs', parameters);
    const nothing = Object.keys(filter).length
      ? empty('No job matches', h('p', soughtIn(parameters) && 'An id, a key or an item must match whole, and in case. ',
        'A completed job is kept only if its enqueue set a retention.'))
      : empty('No jobs', h('p', 'Nothing is waiting, running or kept.'));
    return [
      heading('Jobs', sorting('jobs', parameters, ['newest', 'oldest']), page.matches > 0 && bulkButtons('jobs', filter)),
      h('section.card', {key: 'list'},
        h('header', tabs(parameters, filter, page), filterForm('jobs', filter)),
        tally('jobs', parameters, page),
        rows('jobs', parameters, page, nothing, {
          Status: ['', (job) => stacked(statusPill(job), job.waiting_for && `waits for ${WAITS[job.waiting_for]}`)],
          When: ['brief', when],
          Payload: ['wide', (job) => payload(job, soughtIn(parameters))],
        })),
    ];
  },
};

/** A search counts only the status that it is for, so with one the tabs have no counts. */
function tabs(parameters, filter, {queues, search}) {
  const tab = (status, label) =>
    h('a', {href: listHref('jobs', parameters, {status}), 'aria-current': status === filter.status && 'true'},
      label, !search && h('small', number(countIn(queues, {...filter, status}))));
  return h('nav.tabs', {'aria-label': 'Status'},
    tab(undefined, 'All'), Object.entries(STATUSES).map(([status, label]) => tab(status, label)));
}

function payload(job, sought) {
  const [place] = sought && !job.payload_bytes ? locate(job, sought).places : [];
  if (place) return stacked(h('div.excerpt.mono', excerptAround(job.payload, place)), placeName(place, job));
  const keys = {'batch key': job.batch?.key, 'order key': job.order_key, 'unique key': job.unique_key, tenant: job.tenant, id: job.id};
  const [key] = Object.entries(keys).find(([, value]) => sought && value === sought) ?? [];
  const start = job.payload_bytes ? h('span.muted', `Large: ${byteSize(job.payload_bytes)}`) : h('div.excerpt.mono', job.payload.slice(0, EXCERPT));
  return stacked(start, key && [`its ${key} is `, h('mark', name(sought))]);
}

function when(job) {
  const attempts = job.attempts > 0 && `failed ${job.attempts === 1 ? 'once' : `${number(job.attempts)} times`}`;
  const paused = job.waiting_for === 'pause';
  const phrase = {
    scheduled: () => ['ready ', time(job.ready_at)],
    ready: () => (paused ? ['ready ', time(job.ready_at)] : lateness(job.deadline) ?? ['due ', time(job.deadline)]),
    in_flight: () => ['leased ', time(job.dequeued_at)],
    completed: () => ['done ', time(job.completed_at)],
    dead: () => job.failed_at && ['died ', time(job.failed_at)],
  };
  return stacked([phrase[job.status]()], attempts);
}
