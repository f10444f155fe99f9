// Edits a refused enqueue, or an array of them, and sends it again. The service keeps a mark of that.
import {changeButton, explain, isUnsure} from './actions.js';
import {post, remove} from './api.js';
import {closeWith, complain, modal, notify} from './dialogs.js';
import {h} from './dom.js';
import {count} from './format.js';
import {elements} from './json.js';
import {jobLink, pill, time} from './parts.js';

export function resendNote({at, job}) {
  return job
    ? [pill('good', 'Sent again'), ' ', time(at), ', to job ', jobLink(job)]
    : [pill('warn', 'Perhaps sent again'), ' ', time(at), ', with no receipt'];
}

export function resendButton(record) {
  const [selector, text] = record.resend.at ? ['button.quiet', 'Send once more'] : ['button', 'Edit and enqueue'];
  return changeButton(selector, text, `the refusal ${record.place}`, () => edit(record));
}

/** The text goes to the service as it was typed, so its numbers stay exact. */
function edit(record) {
  const mark = new Mark(record);
  const editor = h('textarea.code', {rows: 10, spellcheck: 'false', required: true, 'aria-label': 'The enqueue'}, record.enqueue);
  const problem = h('p.message.late', {role: 'alert'}, record.error);
  const send = h(record.resend.at ? 'button.danger' : 'button.primary', record.resend.at ? 'Enqueue it twice' : 'Enqueue');
  async function onsubmit(event) {
    event.preventDefault();
    send.disabled = true;
    const text = editor.value.trim();
    try {
      notify(outcome(await mark.around(() => enqueue(text))));
      closeWith('')(event);
    } catch (error) {
      const accepted = error.answer?.jobs?.filter(Boolean).length;
      if (accepted) editor.value = `[\n${elements(text).filter((element, i) => !error.answer.jobs[i]).join(',\n')}\n]`;
      problem.textContent = accepted
        ? `${accepted} of ${error.answer.jobs.length} were enqueued, and the others are left below. ${explain(error)}`
        : explain(error);
      if (!problem.isConnected) complain(problem.textContent);
    } finally {
      send.disabled = false;
    }
  }
  return modal('Edit and enqueue', h('form', {onsubmit},
    record.resend.at > 0 && h('p', resendNote(record.resend)), problem, editor,
    h('small', record.source && 'Write what this record should have become: its source’s expression is not applied. ',
      'One enqueue, or an array of them. The refusal stays in the list, marked as sent.'),
    h('div.actions', h('button', {type: 'button', onclick: closeWith('')}, 'Cancel'), send)));
}

/** Resolves to the receipts. */
async function enqueue(text) {
  if (!text.startsWith('[')) return [await post('jobs', {}, text)];
  // The service would count a mistake's column from the start of the body.
  if (!JSON.parse(text).length) throw new Error('the array is empty');
  return (await post('jobs/bulk', {}, `{"jobs":${text}}`)).jobs;
}

function outcome(receipts) {
  const [first] = receipts;
  if (receipts.length === 1) {
    return [first.duplicate ? 'Nothing was added. It is a duplicate of job ' : first.folded ? 'Folded into job ' : 'Enqueued as job ', jobLink(first.id)];
  }
  const duplicates = receipts.filter((receipt) => receipt.duplicate).length;
  return [`Sent ${count(receipts.length, 'enqueue')}${duplicates ? `, ${duplicates} of them in vain as duplicates` : ''}. The first is in job `, jobLink(first.id)];
}

/** A refusal's mark as this page last saw it. The service refuses a change if it has seen another. */
class Mark {
  #path;
  #seen;

  constructor({place, resend}) {
    this.#path = `dashboard/api/rejected/${place}/resend`;
    this.#seen = resend;
  }

  /** Marks first, so that a page that is closed midway leaves a doubt and not a silent resend. */
  async around(send) {
    const earlier = this.#seen;
    await this.#set({});
    try {
      const receipts = await send();
      await this.#settle({job: receipts[0].id});
      return receipts;
    } catch (error) {
      const accepted = error.answer?.jobs?.find(Boolean);
      if (accepted) await this.#settle({job: accepted.id});
      else if (!isUnsure(error)) await this.#settle(earlier);
      throw error;
    }
  }

  async #set({at, job}) {
    const seen = this.#seen.at;
    this.#seen = await (at === 0 ? remove(this.#path, {seen}) : post(this.#path, {seen, at, job}));
  }

  /** What became of the enqueue matters more, and must still be told. */
  #settle(resend) {
    return this.#set(resend).catch((error) => complain(`The refusal stays marked as perhaps sent: ${error.message}`));
  }
}
