// Lists of games: who played, and how it ended.

import { GAMES } from '../games.js';
import { crest } from '../ui/crest.js';
import { h } from '../ui/dom.js';
import { ago, lineUp } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { liveTag, tag } from '../ui/parts.js';

/** @import { Match } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @typedef {{name: string, rank: number | null, score: number | null}} Placing */
/** @typedef {Placing & {won: boolean}} Side */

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
 * The teams of a match, or its powers.
 * @param {Match} match
 */
export function sidesOf({ game, seats, size }) {
  if (game !== 'ctf') return withWinners(seats);
  const west = size ?? seats.length / 2;
  const teams = [seats.slice(0, west), seats.slice(west)];
  return withWinners(teams.map((team) => ({ ...team[0], name: lineUp(team.map(({ name }) => name)) })));
}

/**
 * @param {Placing[]} placings
 * @returns {Side[]}
 */
export function withWinners(placings) {
  const drawn = placings.every(({ rank }) => rank === 1);
  return placings.map((placing) => ({ ...placing, won: placing.rank === 1 && !drawn }));
}

/**
 * @param {string} href
 * @param {string} game
 * @param {Side[]} sides
 * @param {Child} facts
 */
export function resultRow(href, game, sides, facts) {
  const entries = sides.map(({ name, score, won }, side) =>
    h(
      'span',
      { class: won ? 'entry won' : 'entry' },
      sideCrest(game, side),
      h('span', { class: 'clipped' }, name),
      score !== null && h('b', {}, score),
      won && [icon('crown'), h('span', { class: 'unseen' }, 'won')],
    ),
  );
  return h(
    'li',
    {},
    h(
      'a',
      { class: 'result', href },
      h('span', { class: 'entries' }, entries),
      h('span', { class: 'result-facts' }, facts),
    ),
  );
}

/** @param {Match} match */
export function matchFacts({ kind, stake, status }) {
  return [tag(KINDS[kind]), stake > 0 && tag(`Stake ${stake}`, 'gold'), status === 'void' && tag('Void', 'bad')];
}

/** @param {Match} match */
export function matchRow(match) {
  const sides = sidesOf(match);
  const drawn = match.status === 'finished' && !sides.some(({ won }) => won);
  const when = match.status === 'live' ? liveTag() : h('span', {}, ago(match.ended_at ?? match.created_at));
  const facts = [h('strong', {}, titleOf(match.game)), matchFacts(match), drawn && tag('Draw'), when];
  return resultRow(`/matches/${match.match_id}`, match.game, sides, facts);
}
