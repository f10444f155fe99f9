// Pieces that several views share.
import {withQuery} from './api.js';
import {chart} from './chart.js';
import {commandLine, now} from './cluster.js';
import {h} from './dom.js';
import {NONE, STATUSES, count, duration, fullTime, number, relative} from './format.js';

const TONES = {scheduled: 'held', ready: 'warn', in_flight: 'busy', completed: 'good', dead: 'bad'};

export function href(view, parameters) {
  return withQuery(`#/${view}`, parameters);
}

/** The view's name and the parameters that the address has now. */
export function address() {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return {path, parameters: Object.fromEntries([...new URLSearchParams(query)].filter(([, value]) => value))};
}

/** A name that a user chose. Its own writing direction cannot reorder the text around it. */
export function name(text) {
  return h('bdi.name', text);
}

export function queueLink(queue) {
  return h('a', {href: href('queue', {name: queue})}, name(queue));
}

export function jobLink(id) {
  return h('a.mono', {href: href('job', {id})}, id);
}

export function pill(tone, label) {
  return h(`span.pill.${tone}`, label);
}

export function statusPill({status, waiting_for: reason}) {
  return reason === 'pause' ? pill('held', 'Paused') : pill(TONES[status], STATUSES[status]);
}

/** Null before the deadline. Not for what is paused, which is never late. */
export function lateness(deadline) {
  return now() > deadline ? h('b.late', `${duration(now() - deadline)} late`) : null;
}

export function time(at) {
  return h('time', {title: fullTime(at)}, relative(at, now()));
}

export function heading(title, detail, ...actions) {
  return h('div.heading', h('div', h('h1', title), detail && h('p.muted', detail)), h('div.actions', actions));
}

export function card(title, content, ...actions) {
  return h('section.card', {key: title}, h('header', h('h2', title), h('div.actions', actions)), content);
}

export function empty(title, ...content) {
  return h('div.empty', {key: 'empty'}, h('h2', title), content);
}

export function code(text, label) {
  return h('pre.code', {tabindex: 0, role: 'region', 'aria-label': label}, text);
}

/** A line for a shell that runs the sheaf command against this service. */
export function commandText(words) {
  const quoted = (word) => (/^[\w./:,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const {name: program, flags} = commandLine();
  return [quoted(program), words, ...flags.map(quoted)].join(' ');
}

export function command(words, before = '') {
  return code(before + commandText(words), 'Command');
}

/** Those of the links, by label, that have an address. */
export function pager(links) {
  const steps = Object.entries(links).filter(([, link]) => link);
  return steps.length > 0 && h('footer.actions', {key: 'pager'}, steps.map(([label, link]) => h('a.button', {key: label, rel: label.toLowerCase(), href: link}, label)));
}

export function meter(value, max, label) {
  return h('progress', {value, max: Math.max(1, max), 'aria-label': label});
}

/** A figure with a line of small print. */
export function stacked(main, detail) {
  return h('div.stacked', h('div', main), h('small', detail));
}

export function tile(label, value, detail, tone = '') {
  return h(`div.tile.${tone}`, h('dt', label), h('dd', h('strong', value), h('small', detail)));
}

/** `columns` maps each title to `[class, row => content]`. When narrow, a row becomes a card. */
export function table(rows, key, columns) {
  const entries = Object.entries(columns);
  const header = ([title, [kind]]) => h(`th.${kind}`, {scope: 'col'}, h('span', title));
  const cell = (row) => ([title, [kind, content]]) => h(`td.${kind}`, {'data-label': title}, [content(row) ?? NONE]);
  return h('table',
    h('thead', h('tr', entries.map(header))),
    h('tbody', rows.map((row) => h('tr', {key: key(row)}, entries.map(cell(row))))));
}

/** Those of the `[label, value]` pairs that have a value. */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value !== undefined && value !== false);
  return h('dl.facts', known.map(([label, value]) => h('div', {key: label}, h('dt', label), h('dd', [value]))));
}

export function trends(series) {
  const legend = (figure, unit) => h(`span.legend.${figure}`, h('b', number(series.latest(figure))), ` ${unit}`);
  return h('div.trends', {key: 'trends'},
    card('Backlog', chart(series, ['backlog'], 'Waiting items over time'), legend('backlog', 'items')),
    card('Throughput', chart(series, ['enqueued', 'completed'], 'Items enqueued and completed each second'),
      legend('enqueued', 'in/s'), legend('completed', 'done/s')),
    card('Batch size', chart(series, ['batch'], 'Mean items in a job handed out'), legend('batch', 'items a job')));
}

export function inJobs(jobs) {
  return `in ${count(jobs, 'job')}`;
}
