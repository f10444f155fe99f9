// The buttons that change one queue or one job.
import {getFile, patch, post, remove, segment} from './api.js';
import {mayChange, now, queueNames} from './cluster.js';
import {ask, complain, confirmed, notify} from './dialogs.js';
import {h} from './dom.js';
import {count, duration, fullTime} from './format.js';
import {href, jobLink, name} from './parts.js';

const UNITS = {minutes: 60_000, hours: 3_600_000, days: 86_400_000};

const underWay = new Set();

/** Has the page read everything again, now. */
export function refresh() {
  dispatchEvent(new Event('refresh'));
}

/** Whether a change that failed may have taken effect all the same. */
export function isUnsure(error) {
  return error.status === 0 || error.status >= 500;
}

/** What to tell the user of a change that failed. */
export function explain(error) {
  return isUnsure(error) ? `Not confirmed: ${error.message}. It may have taken effect, in whole or in part.` : `Not done: ${error.message}`;
}

/** Null with the read-only token. */
export function changeButton(selector, text, subject, change) {
  return mayChange() ? button(selector, text, subject, change) : null;
}

function button(selector, text, subject, change) {
  const label = `${text} ${subject}`;
  async function onclick({currentTarget}) {
    if (underWay.has(label) || currentTarget.closest('.leaving')) return;
    underWay.add(label);
    currentTarget.setAttribute('aria-disabled', 'true');
    try {
      await change();
    } catch (error) {
      complain(explain(error));
    } finally {
      underWay.delete(label);
      refresh();
    }
  }
  return h(selector, {key: label, 'aria-label': label, 'aria-disabled': underWay.has(label) && 'true', onclick}, text);
}

/** Pause and Resume are one button, so that it keeps the focus. */
export function pauseButton(paused, subject, setPaused) {
  const toggle = changeButton('button', paused ? 'Resume' : 'Pause', subject, async () => {
    await setPaused(!paused);
    notify(paused ? 'Resumed ' : 'Paused ', name(subject));
  });
  return toggle && Object.assign(toggle, {key: 'pause'});
}

/** Resuming also lifts throttles, so a throttled queue has both buttons. */
export function queueButtons(queue, throttled = queue.held === 'throttle') {
  const setPaused = (paused) => post(`queues/${segment(queue.name)}/${paused ? 'pause' : 'resume'}`);
  const lift = throttled && !queue.paused && changeButton('button', 'Resume', queue.name, async () => {
    await setPaused(false);
    notify('Lifted the throttles of ', name(queue.name));
  });
  return [lift, pauseButton(queue.paused, queue.name, setPaused)];
}

export function retryButton(job, selector = 'button') {
  if (job.status !== 'dead' && job.status !== 'scheduled') return null;
  return changeButton(selector, job.status === 'dead' ? 'Retry' : 'Run now', `job ${job.id}`, async () => {
    await post(`jobs/${job.id}/retry`);
    notify('Job ', jobLink(job.id), ' will run as soon as it can');
  });
}

export function isFinished(status) {
  return status === 'dead' || status === 'completed';
}

/** The two edits. Each `ask` resolves to a patch and the words for it, or to null. */
export const MOVE = {
  verb: 'Move',
  done: 'Moved',
  fits: (job) => !job.order_key && !job.unique_key,
  skipped: 'Finished jobs, and those with an order key or a unique key, stay where they are.',
  async ask(title, detail, verb) {
    const answer = await ask(title, detail, verb, h('label', 'To the queue',
      h('input', {name: 'queue', required: true, pattern: '.*\\S.*', autofocus: true, autocomplete: 'off', list: 'targets'}),
      h('datalist', {id: 'targets'}, queueNames().map((value) => h('option', {value})))));
    const queue = answer && (queueNames().includes(answer.queue) ? answer.queue : answer.queue.trim());
    return answer && {patch: {queue}, outcome: [' to ', name(queue)]};
  },
};

export const POSTPONE = {
  verb: 'Postpone',
  done: 'Postponed',
  fits: (job) => !job.order_key,
  skipped: 'Finished jobs, those with an order key and those that wait longer already stay as they are.',
  async ask(title, detail, verb) {
    const answer = await ask(title, detail, verb, h('label', 'Ready in, counted from now', h('span.pair',
      h('input', {name: 'amount', type: 'number', min: 1, max: 9999, value: 1, required: true, autofocus: true}),
      h('select', {name: 'unit', 'aria-label': 'Unit'}, Object.keys(UNITS).map((unit) => h('option', {selected: unit === 'hours'}, unit))))));
    const ms = answer && answer.amount * UNITS[answer.unit];
    return answer && {patch: {ready_at: Math.round(now() + ms)}, outcome: ` until ${duration(ms)} from now`};
  },
};

export function editButton(job, edit) {
  if (isFinished(job.status) || !edit.fits(job)) return null;
  return changeButton('button', edit.verb, `job ${job.id}`, async () => {
    const running = job.status === 'in_flight' && ' It is running, so this applies only if it has to run again.';
    const sealing = job.batch?.sealed === false && ' It will be sealed, and later items start a new batch.';
    const chosen = await edit.ask(`${edit.verb} this job?`, [described(job), ' is in ', name(job.queue), '.', sealing, running], edit.verb);
    if (!chosen) return;
    if (chosen.patch.ready_at < job.ready_at) return complain(`Not done: it waits until ${fullTime(job.ready_at)} already, which is later.`);
    await patch(`jobs/${job.id}`, {}, chosen.patch);
    notify(`${edit.done} job `, jobLink(job.id), chosen.outcome, running && `.${running}`);
  });
}

export function deleteButton(job) {
  return changeButton('button.risky', 'Delete', `job ${job.id}`, async () => {
    const detail = [
      described(job), ' will be gone for good.',
      job.batch?.sealed === false && ' It is still open, so items that join it meanwhile go with it.',
      job.status === 'in_flight' && ' The worker that is running it will not be stopped.',
    ];
    if (!(await confirmed('Delete this job?', detail, 'Delete', 'danger'))) return;
    await remove(`jobs/${job.id}`);
    notify(`Deleted job ${job.id}`);
    if (location.hash.startsWith(href('job', {id: job.id}))) location.replace(href('jobs', {queue: job.queue}));
  });
}

function described(job) {
  return ['The ', name(job.type), ` job ${job.id}, with ${count(job.items, 'item')},`];
}

export function downloadButton(job) {
  return button('button', 'Download', `the payload of job ${job.id}`, async () => {
    let file;
    try {
      file = job.payload_bytes ? await getFile(`dashboard/api/jobs/${job.id}/payload`) : new Blob([job.payload], {type: 'application/json'});
    } catch (error) {
      return complain(`Not downloaded: ${error.message}`);
    }
    const url = URL.createObjectURL(file);
    h('a', {href: url, download: `${job.id}.json`}).click();
    URL.revokeObjectURL(url);
  });
}
