// Looks through all jobs, one short step after another. The service keeps nothing between steps, so
// a search stops when the page stops asking. Only one page of matches is kept, whatever their number.
import {get} from './api.js';
import {filterOf} from './filter.js';

export const PAGE = 25;
export const MOST_ERRORS = 5000;
const ID_LENGTH = 14;
/** A search of more rounds through the shards than this is repeated only on request. */
const SHORT_ROUNDS = 2;

let current = null;

/** A rank sorts as its job does in the list, and ends with the job's id. */
export function idOf(rank) {
  return rank.slice(-ID_LENGTH);
}

/** The direction in which a page is read, and whether that is against the list's own. */
export function direction({sort, order}) {
  const onwards = sort === 'oldest' ? 'asc' : 'desc';
  return {order: order ?? onwards, back: (order ?? onwards) !== onwards};
}

export async function* eachStep(query) {
  let cursor;
  do {
    const step = await get('dashboard/api/search', {...query, cursor});
    yield step;
    ({cursor} = step);
  } while (cursor);
}

class Search {
  /** `running`, `done`, `cancelled` or `failed`. */
  state = 'running';
  /** The first ranks, one more than a page. */
  ranks = [];
  /** By error: `{error, jobs, latest}`. */
  errors = new Map();
  figures = {progress: 0, matched: 0, scanned: 0, large_payloads: 0, filter_errors: 0};
  at = Date.now();
  #rounds = 0;

  constructor(query) {
    this.key = JSON.stringify(query);
    /** Resolves to the number of matches, or to null if the search was cancelled. */
    this.count = this.#run(query);
    this.ended = this.count.catch(() => {});
  }

  get isLong() {
    return this.#rounds > SHORT_ROUNDS;
  }

  cancel() {
    if (this.state === 'running') this.state = 'cancelled';
  }

  async #run(query) {
    try {
      for await (const step of eachStep(query)) {
        if (this.state === 'cancelled') return null;
        this.#add(step, query.order);
      }
    } catch (error) {
      this.state = 'failed';
      throw error;
    }
    this.state = 'done';
    return this.figures.matched;
  }

  #add({ranks, errors, rounds, ...figures}, order) {
    this.figures = figures;
    this.#rounds += rounds;
    const all = [...this.ranks, ...ranks].sort();
    this.ranks = (order === 'asc' ? all : all.reverse()).slice(0, PAGE + 1);
    for (const group of errors) {
      const known = this.errors.get(group.error);
      if (known) Object.assign(known, {jobs: known.jobs + group.jobs, latest: Math.max(known.latest, group.latest)});
      else if (this.errors.size < MOST_ERRORS) this.errors.set(group.error, group);
    }
  }
}

/** The search for this address. With `afresh`, one that has ended is begun again unless it was long. */
export function searchFor(view, parameters, afresh = false) {
  const query = {
    ...filterOf(view, parameters),
    by: view === 'dead' ? 'death' : 'id',
    group: view === 'dead' && parameters.group === 'error' && 'error',
    from: parameters.from,
    order: direction(parameters).order,
    limit: PAGE + 1,
  };
  const outdated = current?.state === 'failed' || (afresh && current?.state === 'done' && !current.isLong);
  if (current?.key !== JSON.stringify(query) || outdated) {
    forgetSearch();
    current = new Search(query);
  }
  return current;
}

/** For a question before a change. A search that has ended may be hours old, or have been cancelled. */
export function recount(view, parameters) {
  if (current?.state !== 'running') forgetSearch();
  return searchFor(view, parameters).count;
}

export function forgetSearch() {
  current?.cancel();
  current = null;
}

/** A search that has ended is kept, so that a look at one of its jobs does not cost another. */
export function leaveSearch() {
  if (current?.state !== 'done') forgetSearch();
}
