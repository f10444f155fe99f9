// Turns the shards' running totals into rates, and keeps the last minutes of them.
import {sum} from './format.js';

export const KEPT_MS = 300_000;
/** Between samples further apart than this, the page was not looking. */
export const GAP_MS = 15_000;
const MIN_STEP_MS = 1000;
const SMOOTHING_MS = 5000;
const NO_FLOW = [0, 0, 0, 0];

/** A tab's storage holds a few megabytes. */
const SAVED_QUEUES = 100;

/** Never jumps while a page is open, and goes on from one page to the next. */
export function steadyNow() {
  return Math.round(performance.timeOrigin + performance.now());
}

/** One queue's, or the cluster's, figures over time. A figure that is not known is null. */
class Series {
  points = [];

  /** `step` is what happened since the last point, or null if that is not known. */
  add(at, backlog, step) {
    const steps = step ? [step] : [];
    for (let i = this.points.length - 1; step && this.points[i]?.step; i--) {
      if (sum(steps, (each) => each.ms) >= SMOOTHING_MS) break;
      steps.push(this.points[i].step);
    }
    const [enqueued, completed, jobs, items] = addUp(steps.map((each) => each.flow));
    const seconds = sum(steps, (each) => each.ms) / 1000;
    this.points = this.points.filter((point) => point.at > at - KEPT_MS);
    this.points.push({
      at,
      step,
      backlog,
      enqueued: step && enqueued / seconds,
      completed: step && completed / seconds,
      batch: jobs ? items / jobs : null,
    });
  }

  latest(figure) {
    return this.points.at(-1)?.[figure] ?? null;
  }
}

export class History {
  total = new Series();
  #queues = new Map();
  #last = null;

  of(name) {
    return this.#queues.get(name) ?? new Series();
  }

  /** `at` is the page's own steady clock: successive answers may come from different instances. */
  record(at, queues) {
    const ms = this.#last ? at - this.#last.at : Infinity;
    if (ms < MIN_STEP_MS) return;
    const flows = queues.map((queue) => (ms > GAP_MS ? null : growth(this.#last.flows.get(queue.name), queue.flow)));
    this.#queues = new Map(queues.map((queue) => [queue.name, this.of(queue.name)]));
    queues.forEach((queue, i) => this.of(queue.name).add(at, queue.waitingItems, flows[i] && {ms, flow: flows[i]}));
    const known = ms <= GAP_MS && flows.every(Boolean);
    this.total.add(at, sum(queues, (queue) => queue.waitingItems), known ? {ms, flow: addUp(flows)} : null);
    this.#last = {at, flows: new Map(queues.map((queue) => [queue.name, queue.flow]))};
  }

  /** Of many queues, those that have had the most items waiting or coming. */
  save() {
    const weight = ([, series]) => sum(series.points, (point) => point.backlog + point.enqueued);
    const queues = [...this.#queues].sort((a, b) => weight(b) - weight(a)).slice(0, SAVED_QUEUES);
    return {total: this.total.points, queues: queues.map(([name, series]) => [name, series.points])};
  }

  /** No rate spans the time in which no page was looking. */
  restore({total, queues}) {
    const series = (points) => Object.assign(new Series(), {points: points.filter((point) => point.at < steadyNow())});
    this.total = series(total);
    this.#queues = new Map(queues.map(([name, points]) => [name, series(points)]));
  }

  /** A shard that moved during an outage counts from zero again, so no rate spans one. */
  interrupt() {
    this.#last = null;
  }
}

/** Null if a total fell: its shard has moved, and what it did before that is lost. */
function growth(before, after) {
  const shards = Object.entries(after).map(([shard, totals]) =>
    totals.map((total, i) => total - (before?.[shard] ?? NO_FLOW)[i]));
  return shards.flat().some((change) => change < 0) ? null : addUp(shards);
}

function addUp(flows) {
  return NO_FLOW.map((zero, i) => sum(flows, (flow) => flow[i]));
}
