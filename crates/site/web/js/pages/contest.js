// A contest's own page: its standings, and the reader's entry.

import { entryPanel } from '../contests/entry.js';
import { contestGameRow } from '../contests/games.js';
import { arrive, entrantWith, reloadOnLinks } from '../contests/joining.js';
import { contestFacts, contestPath } from '../contests/parts.js';
import { showSource } from '../contests/source.js';
import { conductTables } from '../lists/conduct.js';
import { seatAdvantages, standingsTable } from '../lists/standings.js';
import { api, PATIENCE_MS, withQuery } from '../net/api.js';
import { isOperator } from '../net/operator.js';
import { keepFresh } from '../net/outage.js';
import { actionButton } from '../ui/actions.js';
import { fill, h, redrawer } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { empty, notice } from '../ui/parts.js';
import { factList, pageHead, section } from './page.js';

/** @import { Contest, ContestGames, ContestStanding } from '../wire.js' */
/** @import { Entrant } from '../contests/joining.js' */

const REFRESH_MS = 2000;
const LATEST_GAMES = 5;

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function contestPage(main, id) {
  const path = contestPath(id);
  /** @type {() => Promise<[Contest, ContestGames]>} */
  const load = () =>
    Promise.all([api(`/api${path}`, { patienceMs: 4 * PATIENCE_MS }), api(`/api${path}/games?limit=${LATEST_GAMES}`)]);
  let [contest, latest] = await load();
  const [trouble, own, results] = [0, 1, 2].map(() => h('div', { class: 'stack slot' }));
  const facts = h('span', { class: 'result-facts' });
  const [drawFacts, drawResults] = [facts, results].map(redrawer);
  /** @type {ReturnType<typeof entryPanel> | undefined} */
  let entry;
  /** @type {string | undefined} */
  let reader;
  let asked = 0;

  function draw() {
    drawFacts(contestFacts(contest));
    drawResults([standingsSection(contest, reader), latestSection(contest, latest)]);
  }

  async function refresh() {
    const turn = ++asked;
    const loaded = await load();
    if (turn !== asked) return;
    [contest, latest] = loaded;
    draw();
    await entry?.refresh(contest);
  }

  /** @param {Entrant | undefined} entrant */
  function seat(entrant) {
    [entry, reader] = [entrant && entryPanel(contest, entrant, refresh), entrant?.entry.agent_id];
    return entry?.element;
  }

  reloadOnLinks();
  const { entrant, panel } = await arrive(contest, async (key) => {
    fill(own, seat(await entrantWith(id, key)));
    await refresh();
  });
  fill(own, panel, seat(entrant));
  draw();
  await entry?.refresh(contest);
  const organise = (await isOperator()) && h('a', { class: 'button', href: `${path}/organiser` }, 'Organise');
  fill(
    main,
    pageHead(contest.title, facts, organise),
    trouble,
    own,
    results,
    section('Settings', null, settingsPanel(contest)),
  );
  keepFresh(refresh, { everyMs: REFRESH_MS, trouble });
}

/**
 * @param {Contest} contest
 * @param {string | undefined} reader An agent's id.
 */
function standingsSection(contest, reader) {
  const { id, status, standings, is_final, games, unrated, backlog } = contest;
  const hasSources = contest.publish_sources && status === 'over';
  const noteOf = (/** @type {ContestStanding} */ { version, agent_id }) =>
    version === null ? 'House player' : `Version ${version}${agent_id === reader ? ', yours' : ''}`;
  const rows = standings.map((row) => ({ ...row, rank: row.place ?? 0, lab: noteOf(row) }));
  const table = standingsTable(rows, ({ name }) => withQuery(`${contestPath(id)}/games`, { player: name }));
  const sources = standings
    .filter(({ version }) => hasSources && version !== null)
    .map((row) =>
      actionButton(
        h('bdi', { class: 'clipped' }, row.name),
        () => showSource(id, row, {}),
        `The source of ${row.name}`,
      ),
    );
  const remark = {
    upcoming: null,
    open:
      backlog.games > 0
        ? 'The ladder is playing. Only the final decides the contest.'
        : 'The ladder rests until there is a new version. Only the final decides the contest.',
    final: null,
    over: is_final ? 'The final was played on seeds that nobody had seen.' : 'There were too few players for a final.',
  }[status];
  const left = backlog.games > 0 ? `, with ${count(backlog.games, 'game')} to go` : '';
  return section(
    is_final ? 'Final standings' : 'The ladder',
    h('span', { class: 'muted' }, count(games, 'game')),
    status === 'final' &&
      notice(
        `The entries are closed, and the final is being played${left}. Until it ends, these are the ladder’s standings.`,
        'gold',
      ),
    h(
      'div',
      { class: 'panel' },
      rows.length > 0 ? table : empty('Nobody has a result yet.'),
      seatAdvantages(contest.seat_advantages),
    ),
    unrated.length > 0 && h('p', { class: 'muted small' }, `No result yet: ${unrated.join(', ')}.`),
    remark && rows.length > 0 && h('p', { class: 'muted small' }, remark),
    conductTables(rows),
    sources.length > 0 && h('div', { class: 'row sources' }, h('span', { class: 'eyebrow' }, 'Sources'), sources),
  );
}

/**
 * @param {Contest} contest
 * @param {ContestGames} latest
 */
function latestSection(contest, { games }) {
  const all = h('a', { href: `${contestPath(contest.id)}/games` }, 'All games');
  const rows = games.map((game) => contestGameRow(contest, game));
  return rows.length > 0 && section('Latest games', all, h('ol', { class: 'results panel' }, rows));
}

/** @param {Contest} contest */
function settingsPanel({ options, house, publish_sources, final_rounds }) {
  const sources = publish_sources ? 'Published after the final' : 'Private';
  return h(
    'div',
    { class: 'panel padded' },
    factList({ ...options, house_players: house.join(', ') || 'None', final_rounds, sources }),
  );
}
