// The filter of a list of jobs: in the address, in its form and in words.
import {queueNames} from './cluster.js';
import {h} from './dom.js';
import {STATUSES, fullTime} from './format.js';
import {address, href, name} from './parts.js';

/** Each filter's label, its words in a question, and an example. */
const FIELDS = {
  queue: ['Queue', 'in'],
  type: ['Type', 'of type'],
  id: ['Job id', 'with the id'],
  contains: ['Payload contains', 'whose payload contains', 'an exact string or number'],
  filter: ['Payload matches jq', 'whose payload matches', '.total > 100'],
  tenant: ['Tenant', 'of tenant'],
  batch_key: ['Batch key', 'with the batch key'],
  order_key: ['Order key', 'with the order key'],
  unique_key: ['Unique key', 'with the unique key'],
  attempts: ['Failures', 'whose failures number', '3, 1..5 or 2..'],
};
const LISTS = ['queue', 'type', 'id'];
const ALWAYS_SHOWN = ['queue', 'type'];
const NAMES = [...Object.keys(FIELDS), 'ready_at', 'search', 'status'];
/** What a new filter keeps of the address. */
const ARRANGEMENT = ['sort', 'group'];

const pick = (parameters, keys) => Object.fromEntries(keys.filter((key) => parameters[key]).map((key) => [key, parameters[key]]));

export function filterOf(view, parameters) {
  return view === 'dead' ? {...pick(parameters, [...NAMES, 'error']), status: 'dead'} : pick(parameters, NAMES);
}

/** The first page of this list, with some parameters changed. */
export function listHref(view, parameters, changes) {
  const kept = pick(parameters, [...NAMES, 'error', ...ARRANGEMENT]);
  return href(view, {...kept, ...(view === 'dead' && {status: null}), ...changes});
}

/** The queues' own counts answer for a queue and a status. Nothing orders jobs by their death. */
export function needsScan(view, filter) {
  return view === 'dead' || Object.keys(filter).some((key) => key !== 'queue' && key !== 'status');
}

export function describe(filter) {
  const clauses = Object.entries(FIELDS)
    .filter(([key]) => filter[key] && key !== 'queue')
    .map(([key, [, words]]) => [` ${words} `, name(filter[key])]);
  const [from, until] = bounds(filter.ready_at);
  return [
    `Every ${(STATUSES[filter.status] ?? filter.status ?? '').toLowerCase()} job`,
    clauses,
    filter.search && [' that has the id, key or item ', name(filter.search)],
    filter.error && [' that died of ', name(filter.error)],
    filter.ready_at && [' that is ready', from && ` from ${fullTime(from)}`, until && ` until ${fullTime(until)}`],
    filter.queue ? [' in ', name(filter.queue.split(',').join(', '))] : ' in every queue',
  ];
}

/**
 * Makes what was typed, into the form or the search box, the address. Resolves to the parameters
 * once the view has heard of it.
 */
export async function applyTyped(view, changes = {}) {
  const {parameters} = address();
  const wanted = {...typed(parameters), ...changes};
  if (Object.entries(wanted).some(([key, value]) => value !== (parameters[key] ?? ''))) {
    const heard = new Promise((resolve) => addEventListener('hashchange', resolve, {once: true}));
    location.hash = listHref(view, parameters, wanted);
    await heard;
  } else {
    document.querySelector('form.filters').reset();
  }
  return address().parameters;
}

/** A field that was not touched stays exact, since a name may begin or end with a space. */
function typed(parameters) {
  const {elements} = document.querySelector('form.filters');
  const touched = (input) => input.value !== shownValue(input);
  const inputs = [...Object.keys(FIELDS).map((key) => elements[key]), document.querySelector('#search input')];
  const changes = Object.fromEntries(inputs.filter(touched).map(({name: key, value}) =>
    [key, LISTS.includes(key) ? value.split(',').map((part) => part.trim()).filter(Boolean).join(',') : value.trim()]));
  const ends = [elements.ready_from, elements.ready_until];
  if (ends.some(touched)) {
    const old = bounds(parameters.ready_at);
    const times = ends.map((input, i) => (touched(input) ? input.value && new Date(input.value).getTime() + 999 * i : old[i] ?? ''));
    changes.ready_at = times.some(Boolean) ? times.join('..') : '';
  }
  return changes;
}

/** A browser spells a time in its own way. */
function shownValue(input) {
  return h('input', {type: input.type, value: input.defaultValue}).value;
}

/** The part of a filter that is ready no later than `time`, or null if there can be none. */
export function readyBy(filter, time) {
  const [from, until] = bounds(filter.ready_at);
  return from > time ? null : {...filter, ready_at: `${from ?? ''}..${Math.min(until ?? time, time)}`};
}

function bounds(range = '') {
  const [from, until = from] = range.split('..');
  return [from, until].map((time) => (/^\d{1,14}$/.test(time) ? Number(time) : null));
}

function localTime(time) {
  return time && new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function filterForm(view, filter) {
  function onsubmit(event) {
    event.preventDefault();
    applyTyped(view);
  }
  const input = (key, more) => h('input', {name: key, value: filter[key] ?? '', autocomplete: 'off', spellcheck: 'false', ...more});
  const rest = Object.entries(FIELDS).filter(([key]) => !ALWAYS_SHOWN.includes(key));
  const [from, until] = bounds(filter.ready_at);
  const moment = (key, label, time) => h('label', label, input(key, {type: 'datetime-local', step: 1, value: localTime(time) ?? ''}));
  return h('form.filters', {onsubmit},
    input('queue', {placeholder: 'Queues', 'aria-label': 'Queues', list: 'queue-names'}),
    input('type', {placeholder: 'Types', 'aria-label': 'Types'}),
    h('datalist', {id: 'queue-names'}, queueNames().map((value) => h('option', {value}))),
    h('button', 'Filter'),
    h('details', {open: Boolean(filter.ready_at) || rest.some(([key]) => filter[key])},
      h('summary', 'More filters'),
      h('div.fields',
        rest.map(([key, [label, , example]]) => h('label', label, input(key, {placeholder: example}))),
        moment('ready_from', 'Ready from', from),
        moment('ready_until', 'Ready until', until))));
}
