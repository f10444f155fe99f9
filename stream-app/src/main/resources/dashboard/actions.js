// The buttons that call the service.
import {get, getFile, post, remove} from './api.js';
import {complain, confirmed, notify} from './dialogs.js';
import {h} from './dom.js';
import {STATUSES, count} from './format.js';
import {href, jobLink, name} from './parts.js';

const underWay = new Set();

/** Has the page read everything again, now. */
export function refresh() {
  dispatchEvent(new Event('refresh'));
}

/** What to tell the user of a change that failed. */
export function explain(error) {
  const unsure = error.status === 0 || error.status >= 500;
  return unsure ? `Not confirmed: ${error.message}. It may have taken effect, in whole or in part.` : `Not done: ${error.message}`;
}

function button(selector, text, subject, change) {
  const label = `${text} ${subject}`;
  async function onclick({currentTarget}) {
    if (underWay.has(label)) return;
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
  return h(selector, {'aria-label': label, 'aria-disabled': underWay.has(label) && 'true', onclick}, text);
}

/** Resuming also lifts throttles, so a throttled queue has both buttons. */
export function queueButtons(queue, throttled = queue.held === 'throttle') {
  const lift = throttled && !queue.paused && h('span', {key: 'lift'}, queueButton(queue, 'Resume', 'resume', 'Lifted the throttles of '));
  return [lift, queue.paused ? queueButton(queue, 'Resume', 'resume', 'Resumed ') : queueButton(queue, 'Pause', 'pause', 'Paused ')];
}

function queueButton(queue, text, verb, done) {
  return button('button', text, queue.name, async () => {
    if (queue.name === '.' || queue.name === '..') {
      throw new Error(`a browser cannot put this name in a path; run sheaf queues ${verb} ${queue.name}`);
    }
    await post(`queues/${encodeURIComponent(queue.name)}/${verb}`);
    notify(done, name(queue.name));
  });
}

export function retryButton(job, selector = 'button') {
  if (job.status !== 'dead' && job.status !== 'scheduled') return null;
  return button(selector, job.status === 'dead' ? 'Retry' : 'Run now', `job ${job.id}`, async () => {
    await post(`jobs/${job.id}/retry`);
    notify('Job ', jobLink(job.id), ' will run as soon as it can');
  });
}

export function deleteButton(job) {
  return button('button.risky', 'Delete', `job ${job.id}`, async () => {
    const detail = [
      'The ', name(job.type), ` job ${job.id}, with ${count(job.items, 'item')}, will be gone for good.`,
      job.batch?.sealed === false && ' It is still open, so items that join it meanwhile go with it.',
      job.status === 'in_flight' && ' The worker that is running it will not be stopped.',
    ];
    if (!(await confirmed('Delete this job?', detail, 'Delete', 'danger'))) return;
    await remove(`jobs/${job.id}`);
    notify(`Deleted job ${job.id}`);
    if (location.hash === href('job', {id: job.id})) location.replace(href('jobs', {queue: job.queue}));
  });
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

export function retryAllButton(filter) {
  return button('button.primary', 'Retry all', 'matching jobs', async () => {
    if (!(await confirmedForAll(filter, 'Retry', 'will run again, with fresh attempts', 'primary'))) return;
    notify(`Retried ${count((await post('jobs/retry', filter)).retried, 'job')}`);
  });
}

export function deleteAllButton(filter) {
  return button('button.risky', 'Delete all', 'matching jobs', async () => {
    if (!(await confirmedForAll(filter, 'Delete', 'will be gone for good', 'danger'))) return;
    notify(`Deleted ${count((await remove('jobs', filter)).deleted, 'job')}`);
  });
}

async function confirmedForAll(filter, verb, fate, tone) {
  const jobs = count((await get('jobs/count', filter)).count, 'job');
  const detail = [
    `Every ${(STATUSES[filter.status] ?? filter.status ?? '').toLowerCase()} job`,
    filter.id && [' with the id ', name(filter.id)],
    filter.type && [' of type ', name(filter.type)],
    filter.queue ? [' in ', name(filter.queue)] : ' in every queue',
    ` ${fate}. That includes other pages, and jobs that come to match meanwhile.`,
  ];
  return confirmed(`${verb} ${jobs}?`, detail, `${verb} ${jobs}`, tone);
}
