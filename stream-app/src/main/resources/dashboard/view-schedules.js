// The groups of schedules with their first entries, or one group with all of them.
import {pauseButton} from './actions.js';
import {fitsInPath, get, nullIfMissing, patch, segment} from './api.js';
import {h} from './dom.js';
import {count, fullTime} from './format.js';
import {command, empty, heading, href, name, pager, pill, queueLink, stacked, table, time} from './parts.js';

const GROUPS_A_PAGE = 10;
const ENTRIES_OF_EACH = 10;
const ENTRIES_A_PAGE = 100;

export const schedules = {
  section: 'Schedules',
  title: ({group}) => (group ? `Schedule ${group}` : 'Schedules'),
  everyMs: () => 4000,

  async load({group, page}, cluster) {
    const [names] = await Promise.all([group ? [group] : get('crons').then((answer) => answer.crons), cluster]);
    const groups = await Promise.all((group ? names : slice(names, page, GROUPS_A_PAGE)).map((each) =>
      (fitsInPath(each) ? get(`crons/${segment(each)}`).catch(nullIfMissing) : {name: each})));
    return {total: names.length, groups: groups.filter(Boolean)};
  },

  render({total, groups}, parameters) {
    const nothing = parameters.group || parameters.page ? empty('There is no such schedule') : empty('No schedules',
      h('p', 'Applications install their own. To install a group from a file:'), command('crons put NAME FILE'));
    return [
      heading('Schedules', parameters.group ? h('a', {href: href('schedules')}, 'See all groups') : `Jobs that are enqueued by the clock${total ? `, in ${count(total, 'group')}` : ''}.`),
      groups.length ? groups.map((group) => groupCard(group, parameters)) : h('section.card', nothing),
      !parameters.group && pages(parameters, total, GROUPS_A_PAGE),
    ];
  },
};

function pageNumber(page) {
  return Math.max(1, Number.parseInt(page, 10) || 1);
}

function slice(list, page, size) {
  return list.slice((pageNumber(page) - 1) * size, pageNumber(page) * size);
}

function pages({group, page}, total, size) {
  const at = pageNumber(page);
  return pager({
    Previous: at > 1 && href('schedules', {group, page: at - 1}),
    Next: at * size < total && href('schedules', {group, page: at + 1}),
  });
}

function groupCard(group, parameters) {
  const header = (...actions) =>
    h('header', h('h2', name(group.name), ' ', group.paused && pill('held', 'Paused')), h('div.actions', actions));
  if (!group.entries) return h('section.card', {key: group.name}, header(), h('footer', 'A browser cannot put this name in a path.'));
  const total = group.entries.length;
  const entries = parameters.group ? slice(group.entries, parameters.page, ENTRIES_A_PAGE) : group.entries.slice(0, ENTRIES_OF_EACH);
  const more = total > entries.length && h('footer', h('a', {href: href('schedules', {group: group.name})}, `See all ${total} entries`));
  return h('section.card', {key: group.name},
    header(pauseButton(group.paused, group.name, (paused) => patch(`crons/${segment(group.name)}`, {}, {paused}))),
    entries.length ? table(entries, (entry) => entry.name, columns(group)) : h('footer', 'No entries.'),
    parameters.group ? pages(parameters, total, ENTRIES_A_PAGE) : more);
}

function columns(group) {
  const moment = (at) => at && stacked(time(at), fullTime(at));
  const setPaused = (entry) => (paused) => patch(`crons/${segment(group.name)}/entries/${segment(entry.name)}`, {}, {paused});
  return {
    Entry: ['lead', (entry) => [name(entry.name), ' ', entry.paused && pill('held', 'Paused')]],
    When: ['sixth', (entry) => stacked(h('code', entry.expression), entry.timezone ?? group.timezone ?? 'UTC')],
    Job: ['sixth', ({job}) => stacked(h('a', {href: href('jobs', {type: job.type})}, name(job.type)), job.queue && ['in ', queueLink(job.queue)])],
    Next: ['fifth', (entry) => (entry.paused || group.paused ? h('span.muted', 'When resumed') : moment(entry.next_enqueue_at))],
    Last: ['fifth', (entry) => moment(entry.last_enqueue_at)],
    Actions: ['buttons', (entry) => h('div.actions', pauseButton(entry.paused, `${entry.name} of ${group.name}`, setPaused(entry)))],
  };
}
