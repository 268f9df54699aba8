// The games in progress, the newest few with moving boards.

import { gameNamed } from '../games.js';
import { matchRow } from '../lists/results.js';
import { follow } from '../net/stream.js';
import { fill, h, keepingFocus, onChange } from '../ui/dom.js';
import { oncePerFrame } from './watch.js';

/** @import { Board, Match } from '../types.js' */

/** One row of them. */
const MOVING = 3;

export function createGallery() {
  const element = h('div', { class: 'gallery' });
  let life = new AbortController();
  /** @type {Match[]} */
  let live = [];

  const redraw = onChange(() => {
    life.abort();
    life = new AbortController();
    if (document.hidden) return;
    const rest = live.slice(MOVING);
    const cards = live.slice(0, MOVING).map((match) => movingCard(match, life.signal));
    keepingFocus(element, () =>
      fill(element, cards, rest.length > 0 && h('ol', { class: 'results panel' }, rest.map(matchRow))),
    );
  });
  const refresh = () => redraw(`${document.hidden} ${live.map(({ match_id }) => match_id)}`);
  document.addEventListener('visibilitychange', refresh);

  return {
    element,
    /** @param {Match[]} matches */
    show(matches) {
      live = matches;
      refresh();
    },
  };
}

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
function movingCard(match, signal) {
  const picture = h('div', { class: 'preview', 'data-game': match.game });
  /** @type {Board | undefined} */
  let board;
  const draw = oncePerFrame((_, frame, glideMs) => board?.show(frame, glideMs));
  const scene = (/** @type {unknown} */ data) => {
    board ??= gameNamed(match.game).createBoard(data, signal);
    fill(picture, board.element);
  };
  follow(match.match_id, undefined, { scene, frame: ({ step, frame }) => draw(step, frame) }, signal);
  return h('div', { class: 'panel framed live-card' }, picture, h('ol', { class: 'results' }, matchRow(match)));
}
