// Pages of the enqueues that the service refused.
import {get} from './api.js';
import {h} from './dom.js';
import {code, empty, heading, href, name, pager, pill, time} from './parts.js';
import {resendButton, resendNote} from './resend.js';

export const refused = {
  section: 'Refused',
  title: () => 'Refused enqueues',
  everyMs: () => 6000,

  /** `pages` has the cursor of each page so far, which is how Previous finds its way. */
  async load({pages}, cluster) {
    return (await Promise.all([get('dashboard/api/rejected', {before: pages?.split('_').at(-1)}), cluster]))[0];
  },

  render({rejected, next}, {pages}) {
    const trail = pages?.split('_') ?? [];
    const link = (cursors) => href('refused', {pages: cursors.join('_')});
    const nothing = pages ? empty('No refusals are left on this page') : empty('Nothing was refused',
      h('p', 'A record of the enqueue topic or of a source that Sheaf cannot accept is kept here, with the reason. ',
        'What is refused before it reaches Kafka, as over HTTP, is told only to its sender.'));
    return [
      heading('Refused enqueues', `Records that did not become jobs. The newest come first.${pages ? ` Page ${trail.length + 1}.` : ''}`),
      h('section.card', {key: 'refused'},
        rejected.length ? h('ol.entries', rejected.map(entry)) : nothing,
        pager({First: pages && link([]), Previous: pages && link(trail.slice(0, -1)), Next: next && link([...trail, next])})),
    ];
  },
};

function entry(record) {
  const text = record.enqueue ?? record.enqueue_base64;
  return h('li', {key: record.place},
    h('div.byline',
      record.field ? pill('bad', record.field) : null,
      record.source && h('span', 'source ', h('a', {href: href('sources')}, name(record.source))),
      record.offset !== undefined && h('span', record.topic && ['topic ', name(record.topic), ', '], `partition ${record.partition}, offset ${record.offset}`),
      time(record.at),
      record.enqueue !== undefined && !record.truncated && resendButton(record)),
    h('p.message', record.error),
    text !== undefined && code(text, 'The enqueue'),
    record.enqueue_base64 !== undefined && h('small', 'It is not UTF-8, so this is its Base64. '),
    record.truncated && h('small', 'Only its start is shown.'),
    record.resend.at > 0 && h('p.resent', resendNote(record.resend)));
}
