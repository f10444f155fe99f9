// Keeps the view that the address names up to date, while the page is visible.
//
// A view has a `section`, a `title(parameters)`, a `load(parameters, cluster)` that gets a promise
// of the queues, a `render(data, parameters)`, and perhaps its own `everyMs`.
import {token} from './api.js';
import {readCluster} from './cluster.js';
import {h, show} from './dom.js';
import {setUpFrame, showCluster, showLive, showLoading, showOutage, showSection, showSignedOut} from './frame.js';
import {empty} from './parts.js';
import {signIn} from './sign-in.js';
import {config} from './view-config.js';
import {job} from './view-job.js';
import {dead, jobs} from './view-jobs.js';
import {overview} from './view-overview.js';
import {queue} from './view-queue.js';
import {refused} from './view-refused.js';
import {workers} from './view-workers.js';

const VIEWS = new Map(Object.entries({queue, jobs, job, dead, refused, workers, config}));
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
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  const view = VIEWS.get(path) ?? overview;
  if (route && view !== route.view) {
    main.focus({preventScroll: true});
    scrollTo(0, 0);
  }
  const given = [...new URLSearchParams(query)].filter(([, value]) => value);
  route = {view, parameters: Object.fromEntries(given)};
  document.title = `${view.title(route.parameters)} · Sheaf`;
  showSection(view.section);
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
  let wait = route.view.everyMs ?? EVERY_MS;
  try {
    const data = await route.view.load(route.parameters, cluster);
    if (mine !== turn) return;
    shown = {...route, data, at: Date.now()};
    failing = false;
    redraw();
    showLive();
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
    wait = EVERY_MS;
  }
  clearTimeout(timer);
  timer = setTimeout(refresh, wait);
}

function redraw() {
  if (shown) show(main, shown.view.render(shown.data, shown.parameters));
}

function outage(tone, headline, cause) {
  failing = true;
  if (shown?.parameters !== route.parameters) clear(null);
  showOutage(tone, headline, cause, shown?.at);
}

function askForToken() {
  const wasRefused = token.get() !== null;
  token.forget();
  clear(signIn(wasRefused));
  showCluster(null);
  showSignedOut();
  main.querySelector('input').focus();
}

function refuseAddress(error) {
  clear(h('section.card', empty('This filter cannot be used', h('p', error.message),
    h('button', {onclick: () => history.back()}, 'Go back'))));
  showLive();
}

function clear(content) {
  shown = null;
  show(main, content);
}

setUpFrame();
addEventListener('hashchange', navigate);
addEventListener('refresh', refresh);
addEventListener('redraw', redraw);
document.addEventListener('visibilitychange', resume);
navigate();
