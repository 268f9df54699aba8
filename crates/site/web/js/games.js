// The one list of the games that the site can draw.

import { ctf } from './ctf/game.js';
import { diplomacy } from './diplomacy/game.js';

/** @import { Game } from './types.js' */

/** @type {Map<string, Game>} */
export const GAMES = new Map(Object.entries({ ctf, diplomacy }));

/** @param {string} name */
export function gameNamed(name) {
  const game = GAMES.get(name);
  if (!game) throw new Error(`There is no game called “${name}”.`);
  return game;
}
