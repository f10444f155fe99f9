// Tells a new user how to enqueue and how to work, until a job has run.
import {stored} from './api.js';
import {h} from './dom.js';
import {count} from './format.js';
import {command, href} from './parts.js';

/** A queue of its own, so that the worker takes nobody's real jobs. */
const QUEUE = 'hello';
const ENQUEUE = `echo '{"type": "push", "queue": "${QUEUE}",
  "payload": {"device_ids": ["a"]},
  "batch": {"limit": 100, "path": ".device_ids"}}' |
  `;

const seen = stored(localStorage, 'welcomed');

/** The shards forget what a queue has done once it is empty, so the browser remembers. */
export function isNewcomer({queues, namespace}) {
  const hasRun = ({jobs, flow}) => jobs.in_flight || jobs.completed || jobs.dead || Object.values(flow).some(([, , leased]) => leased);
  if (queues.some(hasRun)) seen.set(namespace);
  return !queues.length || seen.get() !== namespace;
}

export function welcome({queues, namespace}, workers) {
  const step = (title, text, line) => h('li', h('h2', title), h('p.muted', text), line);
  const connected = workers.length ? `${count(workers.length, 'worker')} connected already.` : 'None is connected yet.';
  function dismiss() {
    seen.set(namespace);
    dispatchEvent(new Event('redraw'));
  }
  return h('section.card.welcome', {key: 'welcome'},
    h('img', {src: 'dashboard/assets/logo.svg', alt: '', width: 48, height: 48}),
    h('h1', queues.length ? 'Jobs are waiting for a worker' : 'No jobs yet'),
    h('p.muted', queues.length ? 'Their queues are listed below.' : 'Sheaf is running. A queue appears here with its first enqueue.'),
    h('ol',
      step('Enqueue something', 'Run this a few times. The items fold into one job until a worker is free.', command('enqueue', ENQUEUE)),
      step('Start a worker', `This one prints each batch of that queue. ${connected}`, command(`work --queues ${QUEUE}`))),
    h('p.muted', 'Run them where Sheaf was started. If Kafka needs a login, add ', h('code', '--command-config'), '. ',
      'Sent something that is not here? Look among the ', h('a', {href: href('refused')}, 'refused enqueues'), '.'),
    queues.length > 0 && h('div.actions', h('button', {onclick: dismiss}, 'Hide this')));
}
