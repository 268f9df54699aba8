import { matrix } from '../lists/matrix.js';
import { pagedList } from '../lists/paged.js';
import { resultRow, titleOf, withWinners } from '../lists/results.js';
import { standingsTable } from '../lists/standings.js';
import { api, queryField, withQuery } from '../net/api.js';
import { fill, h } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { empty, notice, tag } from '../ui/parts.js';
import { pageHead, section } from './page.js';
import { tournamentFacts } from './tournaments.js';

/** @import { Standing } from '../types.js' */
/** @import { Tally } from '../lists/matrix.js' */
/** @import { Placing } from '../lists/results.js' */
/** @import { Tournament } from './tournaments.js' */
/** @typedef {{tournament: Tournament, invalid: {name: string, reason: string}[], standings: Standing[], head_to_head: Tally[][]}} Report */
/** @typedef {{id: number, position: number, seed: number | string, reason: string, void: unknown, sides: (Placing & {faults: number})[]}} GameRow */

const PAGE = 20;

const REASONS = new Map([
  ['time', 'at the tick limit'],
  ['captures', 'by captures'],
  ['years', 'after the last year'],
]);

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function tournamentPage(main, id) {
  const path = `/tournaments/${encodeURIComponent(id)}`;
  /** @type {Report} */
  const { tournament, invalid, standings, head_to_head } = await api(`/api/site${path}`);
  const linkTo = (/** @type {string} */ player, /** @type {string | undefined} */ rival = undefined) =>
    `${withQuery(path, { player, rival })}#games`;
  const [player, rival] = [queryField('player'), queryField('rival')];
  const games = section(
    player ? `Games of ${player}${rival ? ` against ${rival}` : ''}` : 'Games',
    player && h('a', { href: `${path}#games` }, 'All games'),
    await gameList(tournament, player, rival),
  );
  games.id = 'games';
  const names = standings.map(({ name }) => name);
  const key = h('span', { class: 'muted small' }, 'Won–drawn–lost, for the row. A cell leads to its games.');
  fill(
    main,
    pageHead(
      `${titleOf(tournament.game)} tournament #${tournament.id}`,
      h('span', { class: 'result-facts' }, tournamentFacts(tournament)),
    ),
    tournament.conclusion && h('p', { class: 'panel padded' }, tournament.conclusion),
    section(
      'Standings',
      null,
      h(
        'div',
        { class: 'panel' },
        names.length > 0 ? standingsTable(standings, linkTo) : empty('No game has finished yet.'),
      ),
      invalid.map(({ name, reason }) => notice([h('strong', {}, name), ` was not ranked: ${reason}`], 'gold')),
    ),
    names.length > 1 && section('Head to head', key, matrix(names, head_to_head, linkTo)),
    games,
  );
  if (location.hash === '#games') games.scrollIntoView();
}

/**
 * @param {Tournament} tournament
 * @param {string | null} player
 * @param {string | null} rival
 */
function gameList({ id, game }, player, rival) {
  return pagedList(async (/** @type {number | null} */ from) => {
    /** @type {GameRow[]} */
    const found = await api(withQuery(`/api/site/tournaments/${id}/games`, { player, rival, from, limit: PAGE + 1 }));
    return { rows: found.slice(0, PAGE).map((row) => gameRow(game, row)), next: found[PAGE]?.position ?? null };
  }, 'No such games.');
}

/**
 * @param {string} game
 * @param {GameRow} row
 */
function gameRow(game, row) {
  const faults = row.sides.reduce((sum, side) => sum + side.faults, 0);
  const facts = [
    faults > 0 && tag(count(faults, 'fault'), 'bad'),
    row.void ? tag('Void', 'bad') : tag(REASONS.get(row.reason) ?? row.reason.replace('_', ' ')),
    `Seed ${row.seed}`,
  ];
  const sides = row.void ? row.sides.map(({ name }) => ({ name, rank: null, score: null })) : row.sides;
  return resultRow(`/tournaments/games/${row.id}`, game, withWinners(sides), facts);
}
