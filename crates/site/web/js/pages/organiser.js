// A contest, for the operator who runs it.

import { timeIn } from '../contests/create.js';
import { entrantsTable } from '../contests/entrants.js';
import { inviteForm, waitingList } from '../contests/invitations.js';
import { contestFacts, contestPath, takesEntries } from '../contests/parts.js';
import { api, request, withQuery } from '../net/api.js';
import { asOperator, operatorKey } from '../net/operator.js';
import { keepFresh } from '../net/outage.js';
import { actionLog, auditPanel } from '../operator/tools.js';
import { actionButton } from '../ui/actions.js';
import { ask } from '../ui/dialog.js';
import { fill, h, redrawer } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { download, field, notice, toast } from '../ui/parts.js';
import { pageHead, section } from './page.js';

/** @import { ContestOverview, ContestSuspicion } from '../wire.js' */
/** @import { Pair } from '../operator/tools.js' */

const REFRESH_MS = 3000;

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function organiserPage(main, id) {
  const base = `/api/operator${contestPath(id)}`;
  /** @type {ContestOverview} */
  let overview = await asOperator(base);
  const facts = h('span', { class: 'result-facts' });
  const [trouble, progress, waiting] = [0, 1, 2].map(() => h('div', { class: 'stack slot' }));
  const [entrants, log] = [0, 1].map(() => h('div', { class: 'panel' }));
  const [drawFacts, drawProgress, drawWaiting, drawEntrants, drawLog] = [facts, progress, waiting, entrants, log].map(
    redrawer,
  );

  /** @type {(label: string, file: string) => HTMLElement} */
  const exportButton = (label, file) =>
    actionButton([icon('download'), label], async () => {
      download(await (await request(`${base}/export/${file}`, { key: operatorKey() })).blob(), `${id}-${file}`);
    });
  const invitations = section(
    'Invitations',
    exportButton('All links, as CSV', 'invitations.csv'),
    h('div', { class: 'panel padded stack' }, inviteForm(base, refresh), waiting),
  );

  function draw() {
    drawFacts(contestFacts(overview));
    drawProgress(progressPanel(overview, base, refresh));
    drawWaiting(waitingList(overview.invitations, base, refresh));
    drawEntrants(entrantsTable(overview, refresh));
    drawLog(actionLog(overview.log));
    invitations.hidden = !takesEntries(overview);
  }

  async function refresh() {
    overview = await api(base, { key: operatorKey() });
    draw();
  }

  async function prune() {
    const keep = h('input', { class: 'input', type: 'number', required: true, min: 0, max: 1e6, value: 100 });
    const text = h(
      'p',
      {},
      'The ladder’s older replays and logs are deleted. Every result stays, and so do the final’s replays.',
    );
    if (!(await ask('Prune the replays?', [text, field('Replays to keep for each entrant', keep)], { yes: 'Prune' })))
      return;
    toast(
      `Deleted ${count((await asOperator(`${base}/prune`, { json: { keep: Number(keep.value) } })).replays, 'replay')}`,
    );
    await refresh();
  }

  const audit = async () =>
    (await asOperator(`${base}/audit`)).pairs.map((/** @type {ContestSuspicion} */ pair) => withLinks(id, pair));
  const exports = h(
    'div',
    { class: 'panel padded stack' },
    h('p', { class: 'muted' }, 'The site has the standings and replays, without logs, and any web host can serve it.'),
    h(
      'div',
      { class: 'row' },
      exportButton('Results, as CSV', 'results.csv'),
      exportButton('Sources', 'sources.zip'),
      exportButton('Static site', 'site.zip'),
      actionButton('Prune old replays', prune),
    ),
  );
  draw();
  fill(
    main,
    pageHead(
      `Organising ${overview.title}`,
      facts,
      h('a', { class: 'button', href: contestPath(id) }, 'Its public page'),
    ),
    trouble,
    progress,
    invitations,
    section('Entrants', null, entrants),
    section('Fair play', null, auditPanel(audit)),
    section('Exports', null, exports),
    section('What you have done', null, log),
  );
  keepFresh(refresh, { everyMs: REFRESH_MS, trouble });
}

/**
 * @param {ContestOverview} overview
 * @param {string} base
 * @param {() => Promise<unknown>} refresh
 */
function progressPanel(overview, base, refresh) {
  const { status, backlog, problem, final_tournament } = overview;

  async function moveDeadline() {
    const time = h('input', { class: 'input', type: 'datetime-local', required: true });
    if (!(await ask('Set the deadline', field('It closes at, in your time zone', time), { yes: 'Set it' }))) return;
    await asOperator(base, { method: 'PATCH', json: { closes_at: timeIn(time) } }).then(refresh);
  }

  async function close() {
    const text = 'The entries freeze, and the final begins. This cannot be undone.';
    if (await ask('Close the contest now?', text, { yes: 'Close it' }))
      await asOperator(`${base}/close`, { json: {} }).then(refresh);
  }

  const busy = `The ladder has about ${count(backlog.games, 'game')} left to play. Versions that wait for a first result: ${backlog.unrated}.`;
  const text = {
    upcoming: 'Those you invite can accept now, and upload once it opens.',
    open: backlog.games + backlog.unrated > 0 ? busy : 'The ladder has no backlog.',
    final: backlog.games > 0 ? `The final has ${count(backlog.games, 'game')} to go.` : 'The final is being played.',
    over: [
      'The contest is over. ',
      final_tournament !== null && h('a', { href: `/tournaments/${final_tournament}` }, 'The final, head to head'),
    ],
  }[status];
  const actions = takesEntries(overview) && [
    actionButton('Set the deadline', moveDeadline),
    actionButton('Close now', close),
  ];
  return [
    problem && notice(`Games are held up, and will be tried again: ${problem}`),
    h('div', { class: 'panel padded row spread' }, h('p', {}, text), h('div', { class: 'row' }, actions)),
  ];
}

/**
 * @param {string} id
 * @param {ContestSuspicion} pair
 * @returns {Pair}
 */
function withLinks(id, { names, evidence, games }) {
  const path = `${contestPath(id)}/games`;
  return {
    players: names.map((player) => [player, withQuery(path, { player })]),
    evidence,
    games: games.map((game) => [`game ${game}`, `${path}/${game}`]),
  };
}
