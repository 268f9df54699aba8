import { conductTables } from '../lists/conduct.js';
import { matrix } from '../lists/matrix.js';
import { pagedList } from '../lists/paged.js';
import { resultRow, titleOf, withWinners } from '../lists/results.js';
import { seatAdvantages, standingsTable } from '../lists/standings.js';
import { api, queryField, withQuery } from '../net/api.js';
import { operatorKey } from '../net/operator.js';
import { fill, h } from '../ui/dom.js';
import { count, whole } from '../ui/format.js';
import { empty, notice, tag } from '../ui/parts.js';
import { factList, pageHead, section } from './page.js';
import { accessNote, tournamentFacts } from './tournaments.js';

/** @import { Leaderboard, Standing } from '../types.js' */
/** @import { Tally } from '../lists/matrix.js' */
/** @import { Placing } from '../lists/results.js' */
/** @import { Tournament } from './tournaments.js' */
/** @typedef {{tournament: Tournament, games: number, repeats: number, voided: number, first_faults: {name: string, game: number, message: string}[], remarks: string[], fillers: Standing[], seat_advantages: Leaderboard['seat_advantages'], models: {description: string | null}[], invalid: {name: string, reason: string}[], standings: Standing[], head_to_head: Tally[][]}} Report */
/** @typedef {{id: number, position: number, seed: number | string, reason: string, void: unknown, sides: (Placing & {faults: number, forfeit: boolean})[]}} GameRow */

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
  const report = await api(`/api/site${path}`, { key: operatorKey() });
  const { tournament, invalid, standings, head_to_head, repeats } = report;
  const linkTo = (/** @type {string} */ player, /** @type {string | undefined} */ rival = undefined) =>
    `${withQuery(path, { player, rival })}#games`;
  const [player, rival] = [queryField('player'), queryField('rival')];
  const games = section(
    player ? `Games of ${player}${rival ? ` against ${rival}` : ''}` : 'Games',
    player && h('a', { href: `${path}#games` }, 'All games'),
    await gameList(tournament, player, rival),
  );
  games.id = 'games';
  const names = standings.slice(0, head_to_head.length).map(({ name }) => name);
  const conduct = conductTables([...standings, ...report.fillers]);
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
        names.length > 0
          ? standingsTable([...standings, ...report.fillers], ({ name }) => linkTo(name))
          : empty('No game has finished yet.'),
        seatAdvantages(report.seat_advantages),
      ),
      report.remarks.map((remark) => notice(remark, 'gold')),
      repeats > 0 &&
        notice(
          `Only ${whole(report.games - repeats)} of the ${count(report.games, 'game')} differ, and the ratings count each of those once.`,
          'gold',
        ),
      report.voided > 0 &&
        notice(
          `The ratings leave out ${count(report.voided, 'void game')}. The same command plays those again.`,
          'gold',
        ),
      report.fillers.map(({ name }) =>
        h(
          'p',
          { class: 'small muted' },
          `${name} is a house player that filled seats or served as the baseline, and is not ranked.`,
        ),
      ),
      report.first_faults.map(({ name, game, message }) =>
        notice([h('a', { href: `/tournaments/games/${game}` }, `The first fault of ${name}`), `: ${message}`], 'gold'),
      ),
      invalid.map(({ name, reason }) => notice([h('strong', {}, name), ` was not ranked: ${reason}`], 'gold')),
    ),
    conduct.length > 0 && section('Conduct', null, conduct),
    names.length > 1 &&
      section(
        names.length < standings.length ? `Head to head, among the first ${names.length}` : 'Head to head',
        key,
        matrix(names, head_to_head, linkTo),
      ),
    section('Settings', null, settingsPanel(report)),
    games,
    await accessNote(),
  );
  if (location.hash === '#games') games.scrollIntoView();
}

/** @param {Report} report */
function settingsPanel({ tournament: { rules_version, rounds, seed, options, format }, models }) {
  const { rules: _, ...own } = options;
  const hasRounds = format === 'round_robin' || format === 'gauntlet';
  const settings = { rules: rules_version, ...own, rounds: hasRounds ? rounds : null, seed };
  return h(
    'div',
    { class: 'panel padded stack' },
    factList(settings),
    models.map(({ description }) => description && h('p', { class: 'small muted' }, description)),
  );
}

/**
 * @param {Tournament} tournament
 * @param {string | null} player
 * @param {string | null} rival
 */
function gameList({ id, game }, player, rival) {
  return pagedList(async (/** @type {number | null} */ from) => {
    /** @type {GameRow[]} */
    const found = await api(withQuery(`/api/site/tournaments/${id}/games`, { player, rival, from, limit: PAGE + 1 }), {
      key: operatorKey(),
    });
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
    row.sides.map(({ name, forfeit }) => forfeit && tag(`${name} forfeited`, 'bad')),
    faults > 0 && tag(count(faults, 'fault'), 'bad'),
    row.void
      ? tag('Void', 'bad')
      : row.reason !== 'draw' && tag(REASONS.get(row.reason) ?? row.reason.replace('_', ' ')),
    `Seed ${row.seed}`,
  ];
  const sides = row.void ? row.sides.map(({ name }) => ({ name, rank: null, score: null })) : row.sides;
  return resultRow(
    { href: `/tournaments/games/${row.id}`, text: 'Replay', about: `game ${row.id}` },
    game,
    withWinners(sides),
    facts,
  );
}
