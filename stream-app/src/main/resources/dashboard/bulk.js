// The buttons that change every job of a list. Each first applies what was typed, so that the list,
// the question and the change all have one filter.
import {MOVE, POSTPONE, changeButton, isFinished, refresh} from './actions.js';
import {get, patch, post, remove} from './api.js';
import {confirmed, notify} from './dialogs.js';
import {applyTyped, describe, filterOf, needsScan, readyBy} from './filter.js';
import {count, number} from './format.js';
import {eachStep, forgetSearch, idOf, recount} from './search.js';

/** So many fit in an address beside the rest of a filter. */
const IDS_AT_ONCE = 200;
/** More than a step can find, so that a step lists all that it finds. */
const ALL_OF_A_STEP = 100_000;
const SCOPE = ' That includes other pages, and jobs that come to match meanwhile.';

const retry = async (filter) => (await post('jobs/retry', filter)).retried;

export function bulkButtons(view, {status}) {
  const unfinished = !isFinished(status);
  return [
    status === 'dead' && bulkButton(view, 'button.primary', 'Retry all', {},
      confirmation('Retry', 'Retried', ' will run again, with fresh attempts.', 'primary', retry)),
    (!status || status === 'scheduled') && bulkButton(view, 'button', 'Run all now', {status: 'scheduled'},
      confirmation('Run', 'Started', ' will run as soon as it can.', 'primary', retry)),
    unfinished && bulkButton(view, 'button', 'Move all', {}, editing(MOVE)),
    unfinished && bulkButton(view, 'button', 'Postpone all', {}, editing(POSTPONE)),
    bulkButton(view, 'button.risky', 'Delete all', {},
      confirmation('Delete', 'Deleted', ' will be gone for good.', 'danger', async (filter) => (await remove('jobs', filter)).deleted)),
  ];
}

function confirmation(verb, done, fate, tone, change) {
  return async (filter, jobs) =>
    (await confirmed(`${verb} ${jobs}?`, [describe(filter), fate, SCOPE], `${verb} ${jobs}`, tone)) && {done, change};
}

function editing(edit) {
  return async (filter, jobs) => {
    const detail = [describe(filter), ` will be ${edit.done.toLowerCase()}. ${edit.skipped} Open batches are sealed.`, SCOPE];
    const chosen = await edit.ask(`${edit.verb} ${jobs}?`, detail, `${edit.verb} ${jobs}`);
    async function change(part) {
      // Postponing brings no job forward.
      const affected = chosen.patch.ready_at ? readyBy(part, chosen.patch.ready_at) : part;
      return affected ? (await patch('jobs', affected, chosen.patch)).patched : 0;
    }
    return chosen && {...chosen, done: edit.done, change};
  };
}

/** `question` resolves to `{change, done, outcome}`, or to nothing if the user declines. */
function bulkButton(view, selector, text, narrowed, question) {
  return changeButton(selector, text, 'matching jobs', async () => {
    const parameters = await applyTyped(view, narrowed);
    const address = location.hash;
    const filter = filterOf(view, parameters);
    const counted = needsScan(view, filter) ? recount(view, parameters) : get('jobs/count', filter).then((answer) => answer.count);
    // The list shows a recount's progress, and can cancel it.
    refresh();
    const matches = await counted;
    if (matches === null || location.hash !== address) return;
    if (!matches) return notify('No job matches, so nothing was changed');
    const answer = await question(filter, count(matches, 'job'));
    if (!answer) return;
    try {
      const changed = await changeAll(filter, answer.change);
      notify(`${answer.done} ${count(changed, 'job')}`, answer.outcome, changed < matches && `, of ${number(matches)} that matched`);
    } finally {
      forgetSearch();
    }
  });
}

/** The service's bulk routes have no filter for an error, so such jobs are named by their ids. */
async function changeAll({error, ...filter}, change) {
  if (!error) return change(filter);
  let changed = 0;
  for await (const step of eachStep({...filter, error, limit: ALL_OF_A_STEP})) {
    for (let i = 0; i < step.ranks.length; i += IDS_AT_ONCE) {
      changed += await change({...filter, id: step.ranks.slice(i, i + IDS_AT_ONCE).map(idOf).join(',')});
    }
  }
  return changed;
}
