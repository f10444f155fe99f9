// The topics that feed Sheaf, and how far each is read.
import {get} from './api.js';
import {h} from './dom.js';
import {number} from './format.js';
import {code, empty, heading, href, name, pill, table} from './parts.js';

const STATES = {failing: ['bad', 'Failing'], running: ['good', 'Running'], paused: ['held', 'Paused']};
const EXAMPLE = `sources:
  products:
    topic: shop.products
    start: earliest
    enqueue: '{type: "index", payload: [.], batch: {limit: 500}}'`;

export const sources = {
  section: 'Sources',
  title: () => 'Sources',
  everyMs: () => 4000,
  load: async () => (await get('sources')).sources,

  render(all) {
    const failingFirst = all.toSorted((a, b) => (b.state === 'failing') - (a.state === 'failing'));
    return [
      heading('Sources', ['Topics whose records become enqueues. Their ', h('a', {href: href('config')}, 'configuration'),
        ' says how. A record that fails is ', h('a', {href: href('refused')}, 'refused'), '.']),
      h('section.card', {key: 'sources'}, all.length ? table(failingFirst, (source) => source.name, {
        Source: ['lead', (source) => name(source.name)],
        State: ['', ({state}) => pill(...(STATES[state] ?? ['plain', state]))],
        Topic: ['', ({topic}) => name(topic)],
        'Records to read': ['figure', ({lag}) => number(lag ?? null)],
        Error: ['wide', ({error}) => error && h('div.message.late', error)],
      }) : empty('No source is configured', h('p', 'An entry like this one in the configuration batches a topic that you have:'), code(EXAMPLE, 'Example'))),
    ];
  },
};
