// The cluster's workers, by pool.
import {commandKnown, readWorkers} from './cluster.js';
import {h} from './dom.js';
import {count, number, sum} from './format.js';
import {card, code, commandText, empty, heading, meter, pill, queueLink, stacked, table} from './parts.js';

export const workers = {
  section: 'Workers',
  title: () => 'Workers',
  load: async (parameters, cluster) => (await Promise.all([readWorkers(), commandKnown(cluster)]))[0],

  render(all) {
    const pools = [...Map.groupBy(all, (worker) => worker.pool)].map(([pool, members]) => {
      const busy = `${number(sum(members, (worker) => worker.busy))} of ${count(sum(members, (worker) => worker.slots), 'slot')} busy`;
      return card(`Pool ${pool}`, workerTable(members), h('span.muted', `${count(members.length, 'worker')}, ${busy}`));
    });
    return [
      heading('Workers', 'Every worker heard from in the last three seconds, and how busy it was. Each HTTP take stream counts as one.'),
      all.length ? pools : h('section.card', empty('No worker is connected',
        h('p', 'Jobs wait, and batches fill, until one asks for work. To start one that runs a program for each job of a queue:'),
        code(`${commandText('work --queues QUEUE')} -- PROGRAM`, 'Command'))),
    ];
  },
};

export function workerTable(members) {
  return table(members, (worker) => worker.id, {
    Worker: ['lead.third', (worker) => stacked(h('span.mono', worker.id), `pool ${worker.pool}`)],
    State: ['sixth', state],
    Queues: ['', (worker) =>
      (worker.queues.length ? worker.queues.map((queue, i) => [i > 0 && ', ', queueLink(queue)]) : 'All queues')],
    'Busy slots': ['figure', (worker) =>
      h('div.trend', `${number(worker.busy)} of ${number(worker.slots)}`, meter(worker.busy, worker.slots, 'Busy slots'))],
  });
}

function state(worker) {
  if (worker.joining) return pill('warn', 'Joining');
  return worker.busy ? pill('busy', 'Working') : pill('plain', 'Idle');
}
