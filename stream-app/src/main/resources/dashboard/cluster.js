// The whole cluster's queues and workers.
import {get, stored, token} from './api.js';
import {WAITS, count, duration, sum} from './format.js';
import {History, steadyNow} from './history.js';

export const history = new History();

const kept = stored(sessionStorage, 'history');

let latest = null;
let clockOffset = 0;
let newestRead = 0;

/** The service's time: deadlines must not depend on the viewer's clock. */
export function now() {
  return Date.now() + clockOffset;
}

/** False with the read-only token, and until the service has said. */
export function mayChange() {
  return latest?.may_change ?? false;
}

export function queueNames() {
  return latest?.queues.map((queue) => queue.name) ?? [];
}

/** How to call the command so that it reaches this service: `{name, flags}`. */
export function commandLine() {
  return latest?.command ?? {name: 'sheaf', flags: []};
}

/** For a view that shows a command, and otherwise does without the shards. */
export function commandKnown(cluster) {
  return latest ?? cluster.catch(() => {});
}

/** The charts outlast a reload, but not the tab. */
export function keepHistory() {
  if (latest) kept.set(JSON.stringify({namespace: latest.namespace, ...history.save()}));
}

export function signOut() {
  latest = null;
  kept.forget();
  token.forget();
}

export async function readCluster() {
  const read = ++newestRead;
  const cluster = await get('dashboard/api/queues').catch((error) => {
    history.interrupt();
    throw error;
  });
  clockOffset = cluster.now - Date.now();
  for (const queue of cluster.queues) {
    queue.waitingItems = queue.items.ready + queue.items.scheduled;
    queue.waitingJobs = queue.jobs.ready + queue.jobs.scheduled;
    queue.overdue = Math.max(0, cluster.now - (queue.deadline ?? Infinity));
  }
  if (!latest) {
    const saved = JSON.parse(kept.get());
    if (saved?.namespace === cluster.namespace) history.restore(saved);
  }
  latest = cluster;
  if (read === newestRead) history.record(steadyNow(), cluster.queues);
  return cluster;
}

export async function readWorkers() {
  return (await get('dashboard/api/workers')).workers;
}

export function serving(workers, name) {
  return workers.filter((worker) => !worker.queues.length || worker.queues.includes(name));
}

/** How a queue is doing, and why. */
export function condition(queue, workers) {
  if (queue.paused) return {tone: 'held', label: 'Paused', why: 'Folds, but hands nothing out'};
  if (queue.throttled_until) {
    const why = `A handler has throttled it for another ${duration(Math.max(1000, queue.throttled_until - now()))}`;
    return queue.overdue ? {tone: 'bad', label: 'Late', why} : {tone: 'held', label: 'Throttled', why};
  }
  const able = serving(workers, queue.name).filter((worker) => !worker.joining);
  const slots = sum(able, (worker) => worker.slots);
  const busy = sum(able, (worker) => worker.busy);
  let why = `${busy} of ${count(slots, 'slot')} busy`;
  if (!slots) why = 'No worker takes this queue';
  else if (busy === slots) why = slots === 1 ? 'Its only slot is busy' : `All ${slots} slots are busy`;
  if (queue.held === 'order_key') why = 'Waits for an earlier job of its order key';
  else if (queue.held === 'throttle') why = 'A handler has throttled a tenant';
  else if (queue.held) why = `Waits for ${WAITS[queue.held]}`;
  if (queue.overdue) return {tone: 'bad', label: 'Late', why};
  if (queue.held) return {tone: 'held', label: 'Held', why};
  if (queue.jobs.ready && !slots) return {tone: 'warn', label: 'Unserved', why};
  const active = queue.waitingJobs || queue.jobs.in_flight || history.of(queue.name).latest('completed');
  return active ? {tone: 'good', label: 'On time', why: slots ? why : 'No worker connected'} : {tone: 'plain', label: 'Idle', why: 'Nothing waits'};
}
