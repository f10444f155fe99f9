// What surrounds every view: the sections, the search box, the theme, and whether the figures are current.
import {token} from './api.js';
import {signOut} from './cluster.js';
import {h, show} from './dom.js';
import {clockTime, count, number, sum} from './format.js';
import {href} from './parts.js';
import {forgetSearch} from './search.js';

const THEME_KEY = 'sheaf.theme';
const SECTIONS = {
  Queues: '',
  Jobs: 'jobs',
  Dead: 'dead',
  Refused: 'refused',
  Sources: 'sources',
  Schedules: 'schedules',
  Workers: 'workers',
  Configuration: 'config',
};

const element = (id) => document.getElementById(id);

let section;
let cluster = null;

export function showSection(current, sought = '') {
  section = current;
  Object.assign(element('search').elements.search, {defaultValue: sought, value: sought});
  showCluster(cluster);
}

/** Null takes away the figures, for when they cannot be read. */
export function showCluster(latest) {
  cluster = latest;
  const dead = sum(cluster?.queues ?? [], (queue) => queue.jobs.dead);
  show(element('nav'), Object.entries(SECTIONS).map(([label, view]) =>
    h('a', {href: href(view), 'aria-current': label === section && 'page'},
      label, label === 'Dead' && dead > 0 && h('span.badge', number(dead)))));
  show(element('cluster'), cluster && `${cluster.namespace} · ${count(cluster.shards, 'shard')}`);
  show(element('access'), cluster?.may_change === false && h('span.pill.plain', 'Read-only'));
}

export function showLive() {
  showState('good', 'Live', false, null);
}

export function showSignedOut() {
  showState('plain', 'Signed out', false, null);
}

export function showLoading() {
  showState('plain', 'Loading', true, null);
}

/** `shownAt` is when the view on the screen was read, or null if there is none. */
export function showOutage(tone, headline, cause, shownAt) {
  showCluster(null);
  showState(tone, 'Not live', true, h(`div.banner.${tone}`,
    h('b', headline), cause && h('span', cause),
    shownAt && h('span', `What you see is from ${clockTime(shownAt)} and is out of date.`)));
}

function showState(tone, label, stale, banner) {
  show(element('pulse'), h(`span.pill.${tone}`, label));
  show(element('outage'), banner);
  element('view').classList.toggle('stale', stale);
  element('search').hidden = label === 'Signed out';
  element('sign-out').hidden = !token.get();
}

export function setUpFrame() {
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem(THEME_KEY) ?? '';
  element('theme').onclick = () => {
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const next = (root.dataset.theme || system) === 'dark' ? 'light' : 'dark';
    root.dataset.theme = next === system ? '' : next;
    localStorage.setItem(THEME_KEY, root.dataset.theme);
  };
  element('sign-out').onclick = () => {
    signOut();
    location.reload();
  };
  element('search').onsubmit = (event) => {
    event.preventDefault();
    const wanted = href('jobs', {search: event.target.elements.search.value.trim()});
    forgetSearch();
    if (location.hash === wanted) dispatchEvent(new Event('refresh'));
    else location.hash = wanted;
  };
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.ctrlKey || event.metaKey || event.target.closest('input, textarea, dialog')) return;
    event.preventDefault();
    element('search').elements.search.select();
  });
}
