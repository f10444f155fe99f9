// Reads one page of a list of jobs: from the service's listing, or from a search if the filter needs one.
import {get} from './api.js';
import {filterOf, needsScan} from './filter.js';
import {sum} from './format.js';
import {PAGE, direction, idOf, searchFor} from './search.js';

/** How long a page waits for a search before it shows progress; longer if there is an earlier result to show. */
const FIRST_WAIT_MS = 300;
const REPEAT_WAIT_MS = 1500;

let lastSearch = null;

/** Resolves to `{jobs, queues, matches, search, previous, next}`. The last two are parameters. */
export async function readPage(view, parameters, cluster) {
  const filter = filterOf(view, parameters);
  const {order, back} = direction(parameters);
  const [page, {queues}] = await Promise.all([
    needsScan(view, filter) ? searched(view, parameters) : listed(filter, parameters.from, order), cluster]);
  const ahead = page.last && {from: page.last, order};
  const behind = parameters.from && page.first && {from: page.first, order: order === 'asc' ? 'desc' : 'asc'};
  return {
    queues,
    search: page.search,
    matches: page.search?.figures.matched ?? countIn(queues, filter),
    jobs: back ? page.jobs.reverse() : page.jobs,
    previous: back ? ahead : behind,
    next: back ? behind : ahead,
  };
}

/** For a filter that needs no scan. */
export function countIn(queues, {queue, status}) {
  const allows = (list, value) => !list || list.split(/\s*,\s*/).includes(value);
  return sum(queues.filter(({name}) => allows(queue, name)),
    ({jobs}) => sum(Object.entries(jobs), ([each, total]) => (allows(status, each) ? total : 0)));
}

async function listed(filter, from, order) {
  const {jobs, pages} = await get('jobs', {...filter, from, order, limit: PAGE});
  return {jobs, first: jobs[0]?.id, last: pages.next && jobs.at(-1).id};
}

async function searched(view, parameters) {
  // What ended since the last look is shown before it is begun again.
  const search = searchFor(view, parameters, lastSearch?.state === 'done');
  const repeats = lastSearch?.key === search.key && lastSearch.state === 'done';
  await Promise.race([search.count, new Promise((resolve) => setTimeout(resolve, repeats ? REPEAT_WAIT_MS : FIRST_WAIT_MS))]);
  const {key, state, figures, at, isLong, errors} = search;
  const ranks = search.ranks.slice(0, PAGE);
  lastSearch = {key, state};
  return {
    search: {state, figures, at, isLong, errors: [...errors.values()], cancel: () => search.cancel()},
    first: ranks[0],
    last: state === 'done' && search.ranks.length > PAGE && ranks.at(-1),
    jobs: await readJobs(filterOf(view, parameters), ranks.map(idOf)),
  };
}

/** Those that still match, in the order of `ids`. An answer ends early if its payloads are large. */
async function readJobs({error, ...filter}, ids) {
  const found = new Map();
  for (let from, more = ids.length > 0; more; ) {
    const {jobs, pages} = await get('jobs', {...filter, id: ids.join(','), from});
    jobs.forEach((job) => found.set(job.id, job));
    more = pages.next;
    from = jobs.at(-1)?.id;
  }
  return ids.map((id) => found.get(id)).filter(Boolean);
}
