// One queue: its backlog by status, its trends, its tenants and its workers.
import {queueButtons} from './actions.js';
import {fitsInPath, get, segment} from './api.js';
import {condition, history, now, readWorkers, serving} from './cluster.js';
import {h} from './dom.js';
import {WAITS, duration, number, relative} from './format.js';
import {card, empty, heading, href, inJobs, lateness, name, pill, stacked, table, tile, time, trends} from './parts.js';
import {workerTable} from './view-workers.js';

const LISTED_TENANTS = 100;

export const queue = {
  section: 'Queues',
  title: (parameters) => parameters.name ?? 'Queue',

  async load(parameters, cluster) {
    const [{queues}, workers] = await Promise.all([cluster, readWorkers()]);
    const found = queues.find((each) => each.name === parameters.name);
    return {found, workers, tenants: found ? await readTenants(found.name) : []};
  },

  render({found, workers, tenants}, parameters) {
    if (!found) {
      return [heading(name(parameters.name ?? '')), h('section.card', empty('This queue holds no jobs',
        h('p', 'A queue needs no declaring. It appears with its next enqueue.')))];
    }
    const {tone, label, why} = condition(found, workers);
    const own = serving(workers, found.name);
    const throttled = [found, ...tenants].some(({held}) => held === 'throttle');
    return [
      heading([name(found.name), ' ', pill(tone, label)], why,
        h('a.button', {href: href('jobs', {queue: found.name})}, 'Browse jobs'), queueButtons(found, throttled)),
      summary(found),
      trends(history.of(found.name)),
      tenants.some(({tenant}) => tenant !== null) && tenantCard(found, tenants),
      card('Workers', own.length ? workerTable(own) : empty('No worker takes this queue',
        h('p', 'Its jobs wait until one does, unless it is a direct queue.'))),
    ];
  },
};

async function readTenants(queueName) {
  return fitsInPath(queueName) ? (await get(`queues/${segment(queueName)}/tenants`)).tenants : [];
}

function tenantCard(found, tenants) {
  const due = (deadline) => (found.paused ? pill('held', 'Paused') : lateness(deadline) ?? time(deadline));
  return card('Tenants', [
    table(tenants, ({tenant}) => tenant ?? '', {
      Tenant: ['lead', ({tenant, held}) =>
        stacked(tenant === null ? h('span.muted', 'No tenant') : h('a', {href: href('jobs', {queue: found.name, tenant})}, name(tenant)), held && `Waits for ${WAITS[held]}`)],
      'Ready jobs': ['figure', ({jobs}) => number(jobs)],
      'Ready items': ['figure', ({items}) => number(items)],
      'In flight': ['figure', (tenant) => number(tenant.in_flight)],
      Weight: ['figure', ({weight}) => number(weight)],
      'Next deadline': ['figure', ({deadline}) => deadline && due(deadline)],
    }),
    tenants.length === LISTED_TENANTS && h('footer', `The ${LISTED_TENANTS} largest backlogs.`),
  ]);
}

function summary(found) {
  const status = (label, key) => tile(label, number(found.items[key]),
    h('a', {href: href(key === 'dead' ? 'dead' : 'jobs', {queue: found.name, status: key})}, inJobs(found.jobs[key])));
  const next = found.deadline ? `next deadline ${relative(found.deadline, now())}` : 'no deadline is running';
  return h('dl.tiles',
    status('Ready items', 'ready'),
    status('Scheduled items', 'scheduled'),
    status('Items in flight', 'in_flight'),
    status('Dead items', 'dead'),
    found.overdue ? tile('Overdue', duration(found.overdue), 'the worst waiting job', 'bad') : tile('Overdue', 'None', next));
}
