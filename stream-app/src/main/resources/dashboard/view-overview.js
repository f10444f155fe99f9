// Every queue: the late ones first, and those with nothing to do or to repair last.
import {queueButtons} from './actions.js';
import {sparkline} from './chart.js';
import {condition, history, readWorkers} from './cluster.js';
import {h} from './dom.js';
import {count, duration, number, sum} from './format.js';
import {card, empty, href, inJobs, name, pill, queueLink, stacked, table, tile, trends} from './parts.js';
import {isNewcomer, welcome} from './welcome.js';

const MAX_ROWS = 50;
const SEARCH_FROM = 8;
const NOTABLE_DELAY_MS = 1000;

let search = '';

export const overview = {
  section: 'Queues',
  title: () => 'Queues',

  load(parameters, cluster) {
    return Promise.all([cluster, readWorkers()]);
  },

  render([cluster, workers]) {
    const {queues, intake_delay: intakeDelay} = cluster;
    return [
      isNewcomer(cluster) && welcome(cluster, workers),
      queues.length > 0 && [h('h1.unseen', 'Queues'), summary(queues, workers, intakeDelay), trends(history.total), list(queues, workers)],
    ];
  },
};

function summary(queues, workers, intakeDelay) {
  const total = (figure) => sum(queues, figure);
  const late = queues.filter((queue) => queue.overdue).sort((a, b) => b.overdue - a.overdue);
  const dead = total((queue) => queue.jobs.dead);
  const slots = sum(workers, (worker) => worker.slots);
  return h('dl.tiles',
    tile('Waiting items', number(total((queue) => queue.waitingItems)), inJobs(total((queue) => queue.waitingJobs))),
    tile('Items in flight', number(total((queue) => queue.items.in_flight)), inJobs(total((queue) => queue.jobs.in_flight))),
    late.length
      ? tile('Most overdue', duration(late[0].overdue), ['in ', queueLink(late[0].name)], 'bad')
      : tile('Most overdue', 'None', 'no waiting job is late'),
    intakeDelay >= NOTABLE_DELAY_MS
      ? tile('Intake delay', duration(intakeDelay), 'enqueues wait to be folded', 'bad')
      : tile('Intake delay', 'None', 'under a second'),
    tile('Dead jobs', number(dead), dead ? h('a', {href: href('dead')}, 'see why') : 'nothing to repair'),
    tile('Workers', number(workers.length), `${number(sum(workers, (worker) => worker.busy))} of ${count(slots, 'slot')} busy`));
}

function list(queues, workers) {
  const dormant = (queue) => condition(queue, workers).label === 'Idle' && !queue.jobs.dead;
  const matches = queues
    .filter((queue) => queue.name.toLowerCase().includes(search.toLowerCase()))
    .sort((a, b) => b.overdue - a.overdue || dormant(a) - dormant(b));
  function oninput(event) {
    search = event.target.value;
    dispatchEvent(new Event('redraw'));
  }
  const finder = (queues.length >= SEARCH_FROM || search !== '')
    && h('input', {type: 'search', value: search, placeholder: 'Find a queue', 'aria-label': 'Find a queue', oninput});
  return card('Queues', [
    matches.length
      ? table(matches.slice(0, MAX_ROWS), (queue) => queue.name, columns(workers))
      : empty('No queue matches', h('p', 'No name contains ', name(search), '.')),
    matches.length > MAX_ROWS && h('footer', `The first ${MAX_ROWS} of ${number(matches.length)} queues. Search to see the others.`),
  ], finder);
}

function columns(workers) {
  const trend = (queue, figures, main, detail) =>
    h('div.trend', stacked(main, detail), sparkline(history.of(queue.name), figures));
  const latest = (queue, figure) => number(history.of(queue.name).latest(figure));
  return {
    Queue: ['lead', (queue) => {
      const {tone, label, why} = condition(queue, workers);
      return stacked([queueLink(queue.name), ' ', pill(tone, label)], why);
    }],
    Overdue: ['figure', (queue) => (queue.overdue ? h('b.late', duration(queue.overdue)) : null)],
    'Waiting items': ['figure', (queue) => trend(queue, ['backlog'], number(queue.waitingItems), inJobs(queue.waitingJobs))],
    'Items a second': ['figure', (queue) =>
      trend(queue, ['enqueued', 'completed'], `${latest(queue, 'completed')} done`, `${latest(queue, 'enqueued')} in`)],
    'Batch size': ['figure', (queue) => trend(queue, ['batch'], latest(queue, 'batch'), 'items a job')],
    Dead: ['figure', (queue) =>
      (queue.jobs.dead ? h('a.late', {href: href('dead', {queue: queue.name})}, number(queue.jobs.dead)) : null)],
    Actions: ['buttons', (queue) => h('div.actions', queueButtons(queue))],
  };
}
