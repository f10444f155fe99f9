// The namespace's configuration, a table for each section.
import {getFile} from './api.js';
import {commandKnown} from './cluster.js';
import {h} from './dom.js';
import {number} from './format.js';
import {card, code, command, commandText, empty, heading, href, name, queueLink, table} from './parts.js';

const MOST_SHOWN = 200;
const LINKS = new Map([
  ['queues', queueLink],
  ['types', (type) => h('a', {href: href('jobs', {type})}, name(type))],
]);

export const config = {
  section: 'Configuration',
  title: () => 'Configuration',
  everyMs: () => 6000,
  // Not through `get`, which would take an entry named "payload" for a job's.
  async load(parameters, cluster) {
    const [file] = await Promise.all([getFile('config'), commandKnown(cluster)]);
    return JSON.parse(await file.text());
  },

  render(document) {
    const sections = Object.entries(document)
      .map(([section, entries]) => [section, Object.entries(entries)])
      .filter(([, entries]) => entries.length);
    return [
      heading('Configuration', 'The defaults of types, the limits of queues and the sources, the same on every instance.'),
      sections.length ? sections.map(sectionCard) : h('section.card', empty('Nothing is configured',
        h('p', 'None of it is needed. To hold a queue to five jobs a second:'),
        command('config apply -', "echo 'queues: {push: {rate: {jobs: 5, per: 1s}}}' | "))),
    ];
  },
};

function sectionCard([section, entries]) {
  const link = LINKS.get(section) ?? name;
  return card(section[0].toUpperCase() + section.slice(1), [
    table(entries.slice(0, MOST_SHOWN), ([entry]) => entry, {
      Name: ['lead.third', ([entry]) => link(entry)],
      Settings: ['settings', ([entry, value]) => code(settings(value), `Settings of ${entry}`)],
    }),
    entries.length > MOST_SHOWN &&
      h('footer', `These are ${MOST_SHOWN} of ${number(entries.length)}. Read them all with `, h('code', commandText('config get')), '.'),
  ]);
}

function settings(value) {
  const shown = (field, setting) => (field === 'enqueue' ? String(setting).trim() : JSON.stringify(setting));
  return Object.entries(value).map(([field, setting]) => `${field}: ${shown(field, setting)}`).join('\n') || '{}';
}
