// The newest enqueues that the service refused, and a way to send one again.
import {explain} from './actions.js';
import {get, post} from './api.js';
import {closeWith, modal, notify} from './dialogs.js';
import {h} from './dom.js';
import {code, empty, heading, jobLink, pill, time} from './parts.js';

export const refused = {
  section: 'Refused',
  title: () => 'Refused enqueues',
  everyMs: 6000,
  load: () => get('dashboard/api/rejected'),

  render({rejected, more}) {
    return [
      heading('Refused enqueues', 'Records of the enqueue topic that did not become jobs. The newest first.'),
      h('section.card', {key: 'refused'},
        rejected.length ? h('ol.entries', rejected.map(entry)) : empty('Nothing was refused',
          h('p', 'A record in the enqueue topic that Sheaf cannot accept is kept here, with the reason. ',
            'What is refused before it reaches Kafka, as over HTTP, is told only to its sender.')),
        more && h('footer', 'There are older ones. Read them with ', h('code', 'sheaf rejected'), '.')),
    ];
  },
};

function entry(record) {
  const whole = record.enqueue !== undefined && !record.truncated;
  const text = record.enqueue ?? record.enqueue_base64;
  return h('li', {key: `${record.partition} ${record.offset}`},
    h('div.byline',
      record.field ? pill('bad', record.field) : null,
      record.offset !== undefined && h('span', `partition ${record.partition}, offset ${record.offset}`),
      time(record.at),
      whole && h('button', {onclick: () => mend(record)}, 'Edit and enqueue')),
    h('p.message', record.error),
    text !== undefined && code(text, 'The enqueue'),
    record.enqueue_base64 !== undefined && h('small', 'It is not UTF-8, so this is its Base64. '),
    record.truncated && h('small', 'Only its start is shown.'));
}

/** The text goes to the service as it was typed, so its numbers stay exact. */
function mend(record) {
  const editor = h('textarea.code', {rows: 10, spellcheck: 'false', required: true, 'aria-label': 'The enqueue'}, record.enqueue);
  const problem = h('p.message.late', {role: 'alert'}, record.error);
  const send = h('button.primary', 'Enqueue');
  async function onsubmit(event) {
    event.preventDefault();
    send.disabled = true;
    try {
      const receipt = await post('jobs', {}, editor.value);
      const outcome = receipt.duplicate ? 'Nothing was added. It is a duplicate of job ' : receipt.folded ? 'Folded into job ' : 'Enqueued as job ';
      notify(outcome, jobLink(receipt.id));
      closeWith('')(event);
    } catch (error) {
      problem.textContent = explain(error);
    } finally {
      send.disabled = false;
    }
  }
  modal('Edit and enqueue', h('form', {onsubmit}, problem, editor,
    h('small', 'This makes a new enqueue. The refusal stays in the list.'),
    h('div.actions', h('button', {type: 'button', onclick: closeWith('')}, 'Cancel'), send)));
}
