// The dead jobs with why they died, one by one or grouped by that.
import {bulkButtons} from './bulk.js';
import {h} from './dom.js';
import {filterForm, filterOf, listHref} from './filter.js';
import {count, number, sum} from './format.js';
import {everyMs, noRows, refusal, rows, sorting, tally} from './job-list.js';
import {readPage} from './job-pages.js';
import {empty, heading, jobLink, stacked, table, time} from './parts.js';
import {readErrors} from './view-job.js';

const GROUPS_SHOWN = 100;

/** By job and failure, so that a refresh asks only about what has failed since. */
let lastErrors = new Map();

export const dead = {
  section: 'Dead',
  title: () => 'Dead jobs',
  everyMs,
  refusal: (error, parameters) => refusal('dead', error, parameters),

  async load(parameters, cluster) {
    const page = await readPage('dead', parameters, cluster);
    const errors = new Map();
    await Promise.all(page.jobs.map(async (job) => {
      const key = `${job.id} ${job.failed_at}`;
      job.error = lastErrors.get(key) ?? (await readErrors(job.id))[0];
      errors.set(key, job.error);
    }));
    lastErrors = errors;
    return page;
  },

  render(page, parameters) {
    const filter = filterOf('dead', parameters);
    const grouped = parameters.group === 'error';
    const nothing = empty(Object.keys(filter).length > 1 ? 'No dead job matches' : 'No dead jobs',
      h('p', 'A job comes here when it runs out of retries, or a worker kills it or rejects its items.'));
    const tab = (label, changes, current) => h('a', {href: listHref('dead', parameters, changes), 'aria-current': current && 'true'}, label);
    const order = grouped ? 'The commonest errors come first.' : sorting('dead', parameters, ['latest deaths', 'earliest deaths']);
    return [
      heading('Dead jobs', ['These will not run again unless they are retried. ', order], page.matches > 0 && bulkButtons('dead', filter)),
      h('section.card', {key: 'dead'},
        h('header',
          h('nav.tabs', {'aria-label': 'Grouping'},
            tab('One by one', {group: null}, !grouped), tab('By error', {group: 'error', error: null}, grouped)),
          filterForm('dead', filter)),
        tally('dead', parameters, page),
        grouped ? groups(parameters, page, nothing) : rows('dead', parameters, page, nothing, {
          Died: ['', (job) => job.failed_at && time(job.failed_at)],
          'Last error': ['wide', cause],
        })),
    ];
  },
};

function groups(parameters, page, nothing) {
  const shown = page.search.errors.toSorted((a, b) => b.jobs - a.jobs || b.latest - a.latest).slice(0, GROUPS_SHOWN);
  if (!shown.length) return noRows(parameters, page, nothing);
  const others = page.matches - sum(shown, (group) => group.jobs);
  return [
    table(shown, (group) => group.error, {
      Error: ['lead.settings', ({error}) => h('a.message', {href: listHref('dead', parameters, {error, group: null})}, error)],
      Jobs: ['figure.sixth', (group) => number(group.jobs)],
      'Latest death': ['figure.sixth', (group) => time(group.latest)],
    }),
    others > 0 && h('footer', `${count(others, 'job')} died of other errors. Filter by queue or type to see those.`),
  ];
}

function cause(job) {
  const origin = job.error?.error_type === 'rejected' && job.parent_id ? ['rejected from ', jobLink(job.parent_id)] : job.error?.error_type;
  return stacked(h('div.message', job.error?.cause ?? 'No error was kept'), [origin]);
}
