// Lists of games: who played, and how it ended.

import { GAMES } from '../games.js';
import { crest } from '../ui/crest.js';
import { h } from '../ui/dom.js';
import { lineUp } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { liveTag, tag } from '../ui/parts.js';
import { timeAgo } from '../ui/time.js';

/** @import { Match, MatchSeat } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @typedef {{name: string, rank: number | null, score: number | null}} Placing */
/** @typedef {Placing & {won: boolean, label?: Child}} Side */

export const POWERS = ['Red', 'Blue', 'Green', 'Yellow', 'Violet'];

const KINDS = { public: 'Rated', private: 'Private table', house: 'Against the house', exhibition: 'Exhibition' };

/** @param {string} game */
export function titleOf(game) {
  return GAMES.get(game)?.title ?? game;
}

/**
 * @param {string} game
 * @param {number} side An index among the teams or the powers.
 */
export function sideCrest(game, side) {
  return game === 'ctf' ? crest(['west', 'east'][side], 'WE'[side]) : crest(side, POWERS[side][0]);
}

/**
 * A name leads to an agent before anyone else who has it, and `.` and `..` are lost from a path.
 * @param {{name: string, player_id: string, agent_id?: string | null}} player Without `agent_id`, it is an agent.
 */
export function playerPath({ name, player_id, agent_id }) {
  return `/players/${agent_id === null || /^\.\.?$/.test(name) ? player_id : encodeURIComponent(name)}`;
}

/**
 * Each player once.
 * @param {MatchSeat[]} seats
 * @param {string} between
 */
function linksTo(seats, between) {
  const players = seats.filter(
    ({ player_id }, index) => seats.findIndex((seat) => seat.player_id === player_id) === index,
  );
  return players.map((seat, index) => [
    index > 0 && between,
    h('a', { href: playerPath(seat), dir: 'auto' }, seat.name),
  ]);
}

/** @param {Match} match */
export function playerLinks({ seats }) {
  return h('p', { class: 'players muted small' }, 'Players: ', linksTo(seats, ', '));
}

/**
 * The teams of a match, or its powers.
 * @param {Match} match
 */
export function sidesOf({ game, seats, size }) {
  const west = size ?? seats.length / 2;
  const sides = game === 'ctf' ? [seats.slice(0, west), seats.slice(west)] : seats.map((seat) => [seat]);
  return withWinners(
    sides.map((side) => ({ ...side[0], name: lineUp(side.map(({ name }) => name)), label: linksTo(side, ' + ') })),
  );
}

/**
 * A first place that is shared is not a win.
 * @param {(Placing & {label?: Child})[]} placings
 * @returns {Side[]}
 */
export function withWinners(placings) {
  const isAlone = placings.filter(({ rank }) => rank === 1).length === 1;
  return placings.map((placing) => ({ ...placing, won: placing.rank === 1 && isAlone }));
}

/**
 * "5–3 on tags", if that is how a game with level captures was won.
 * @param {Match} match
 */
export function tieBreakOf({ game, outcome, options }) {
  /** @type {{winner?: string, score: Record<string, number>, agents: {team: string, tags: number, flagPickups: number}[]}} */
  const { winner, score, agents } = outcome?.result ?? {};
  if (game !== 'ctf' || !winner || score.west !== score.east) return null;
  const totals = (/** @type {'tags' | 'flagPickups'} */ of) =>
    [true, false].map((won) =>
      agents.reduce((sum, agent) => sum + ((agent.team === winner) === won ? agent[of] : 0), 0),
    );
  const pickups = totals('flagPickups');
  const isOnPickups = options?.rules === 'ctf-2' && pickups[0] !== pickups[1];
  return isOnPickups ? `${pickups.join('–')} on pickups` : `${totals('tags').join('–')} on tags`;
}

/**
 * The whole row leads to the game, but for the names in it.
 * @param {{href: string, text: string, about: string} | null} link
 * @param {string} game
 * @param {Side[]} sides
 * @param {Child} facts
 */
export function resultRow(link, game, sides, facts) {
  const entries = sides.map(({ name, label, score, won }, side) =>
    h(
      'span',
      { class: won ? 'entry won' : 'entry' },
      sideCrest(game, side),
      h('span', {}, label ?? name),
      score !== null && h('b', {}, score),
      won && [icon('crown'), h('span', { class: 'unseen' }, 'won')],
    ),
  );
  const winner = sides.find(({ won }) => won);
  const isLevel = winner && sides.some(({ won, score }) => !won && score === winner.score);
  const firsts = sides.filter(({ rank }) => rank === 1).length;
  return h(
    'li',
    { class: 'result', 'data-key': link?.href },
    h('span', { class: 'entries' }, entries),
    h(
      'span',
      { class: 'result-facts' },
      facts,
      isLevel && tag('Won on a tie-break'),
      firsts > 1 && tag(firsts === sides.length ? 'Draw' : 'First place shared'),
      link && h('a', { class: 'result-link', href: link.href, 'aria-label': `${link.text} ${link.about}` }, link.text),
    ),
  );
}

/** @param {Match} match */
export function matchFacts({ kind, rated, stake, status }) {
  return [
    tag(kind === 'public' && !rated ? 'Not rated' : KINDS[kind]),
    stake > 0 && tag(`Stake ${stake}`, 'gold'),
    status === 'void' && tag('Void', 'bad'),
  ];
}

/** @param {Match} match */
export function matchRow(match) {
  const { match_id, game, status, ended_at } = match;
  const sides = sidesOf(match);
  const when = status === 'live' ? liveTag() : ended_at === null ? tag('To come') : timeAgo(ended_at);
  const facts = [h('strong', {}, titleOf(game)), matchFacts(match), when];
  const link = {
    href: `/matches/${match_id}`,
    text: ended_at === null ? 'Watch' : 'Replay',
    about: `game ${match_id}`,
  };
  return resultRow(link, game, sides, facts);
}
