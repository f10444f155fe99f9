// Keeps the view that the address names up to date, while the page is visible.
//
// A view has a `section`, a `title(parameters)`, a `load(parameters, cluster)` that gets a promise
// of the queues, a `render(data, parameters)`, and perhaps its own `everyMs(data)` and a
// `refusal(error, parameters)` for an address that the service refuses.
import {token} from './api.js';
import {keepHistory, readCluster, signOut} from './cluster.js';
import {closeDialogs} from './dialogs.js';
import {h, show} from './dom.js';
import {setUpFrame, showCluster, showLive, showLoading, showOutage, showSection, showSignedOut} from './frame.js';
import {address, empty} from './parts.js';
import {ignoreRepeatedPresses} from './presses.js';
import {leaveSearch} from './search.js';
import {signIn} from './sign-in.js';
import {config} from './view-config.js';
import {dead} from './view-dead.js';
import {job} from './view-job.js';
import {jobs} from './view-jobs.js';
import {overview} from './view-overview.js';
import {queue} from './view-queue.js';
import {refused} from './view-refused.js';
import {schedules} from './view-schedules.js';
import {sources} from './view-sources.js';
import {workers} from './view-workers.js';

const VIEWS = new Map(Object.entries({queue, jobs, job, dead, refused, sources, schedules, workers, config}));
const EVERY_MS = 2000;
/** An answer that takes longer than this leaves figures on the screen that are no longer current. */
const PATIENCE_MS = 3000;

const main = document.getElementById('view');

let route;
/** What is on the screen: `{view, parameters, data, at}`. */
let shown = null;
let failing = false;
let turn = 0;
let timer;

function navigate() {
  const {path, parameters} = address();
  const view = VIEWS.get(path) ?? overview;
  closeDialogs();
  leaveSearch();
  if (route && view !== route.view) main.focus({preventScroll: true});
  // Until the new view is drawn, the old one's buttons would act on what the address no longer says.
  main.classList.add('leaving');
  route = {view, parameters};
  document.title = `${view.title(parameters)} · Sheaf`;
  showSection(view.section, parameters.search);
  resume();
}

function resume() {
  failing = false;
  showLoading();
  refresh();
}

async function refresh() {
  const mine = ++turn;
  clearTimeout(timer);
  if (document.hidden) return;
  if (!failing) timer = setTimeout(() => outage('warn', 'Waiting for the service.'), PATIENCE_MS);
  const cluster = readCluster();
  cluster.catch(() => null).then((latest) => mine === turn && !failing && showCluster(latest));
  const started = performance.now();
  let wait = EVERY_MS;
  try {
    const data = await route.view.load(route.parameters, cluster);
    if (mine !== turn) return;
    shown = {...route, data, at: Date.now()};
    failing = false;
    redraw();
    arrive();
    showLive();
    wait = route.view.everyMs?.(data) ?? EVERY_MS;
    cluster.then(showCluster, () => {});
    // A filter that makes the shards scan for long is run less often.
    wait = Math.max(wait, Math.min(performance.now() - started, 2 * wait));
  } catch (error) {
    if (mine !== turn) return;
    failing = true;
    clearTimeout(timer);
    if (error.status === 401) return askForToken();
    if (error.status === 400) return refuseAddress(error);
    outage('bad', 'The service cannot answer.', `The cause: ${error.message}. Trying again.`);
  }
  clearTimeout(timer);
  timer = setTimeout(refresh, wait);
}

function redraw() {
  if (shown) show(main, shown.view.render(shown.data, shown.parameters));
}

/** A new address starts at the top, with its own filter in the form and its mark in sight. */
function arrive() {
  if (!main.classList.contains('leaving')) return;
  main.classList.remove('leaving');
  main.querySelector('form.filters')?.reset();
  scrollTo(0, 0);
  const mark = main.querySelector('pre mark');
  const block = mark?.closest('pre');
  block?.scrollBy(0, mark.getBoundingClientRect().top - block.getBoundingClientRect().top - block.clientHeight / 3);
}

function outage(tone, headline, cause) {
  failing = true;
  if (shown?.parameters !== route.parameters) clear(null);
  showOutage(tone, headline, cause, shown?.at);
}

function askForToken() {
  const wasRefused = token.get() !== null;
  signOut();
  closeDialogs();
  clear(signIn(wasRefused));
  showCluster(null);
  showSignedOut();
  main.querySelector('input').focus();
}

function refuseAddress(error) {
  clear(route.view.refusal?.(error, route.parameters) ?? h('section.card', empty('This address cannot be used', h('p', error.message),
    h('button', {onclick: () => history.back()}, 'Go back'))));
  arrive();
  showLive();
}

function clear(content) {
  shown = null;
  show(main, content);
}

setUpFrame();
ignoreRepeatedPresses();
addEventListener('pagehide', closeDialogs);
addEventListener('pagehide', keepHistory);
addEventListener('hashchange', navigate);
addEventListener('refresh', refresh);
addEventListener('redraw', redraw);
document.addEventListener('visibilitychange', resume);
navigate();
