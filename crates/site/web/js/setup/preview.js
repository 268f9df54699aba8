import { gameNamed } from '../games.js';
import { api, hasStatus, withQuery } from '../net/api.js';
import { untilReachable } from '../net/outage.js';
import { fill, h } from '../ui/dom.js';
import { empty, messageOf } from '../ui/parts.js';

/**
 * A picture of the board that a game would start from.
 * @param {string} game
 */
export function createPreview(game) {
  const element = h('div', { class: 'preview', 'data-game': game });
  let life = new AbortController();
  const preview = {
    element,
    /** @param {{seed?: string | number, size?: number, options?: object}} setup @returns {Promise<void>} */
    async show({ options, ...setup }) {
      life.abort();
      life = new AbortController();
      const { signal } = life;
      try {
        const { scene, frame } = await api(
          withQuery(`/api/site/opening/${game}`, { ...setup, options: JSON.stringify(options) }),
        );
        if (signal.aborted) return;
        const board = gameNamed(game).createBoard(scene, signal);
        board.show(frame, 0);
        fill(element, board.element);
      } catch (error) {
        if (signal.aborted) return;
        fill(element, empty(messageOf(error)));
        if (!hasStatus(error, 0)) return;
        await untilReachable();
        if (!signal.aborted) await preview.show({ options, ...setup });
      }
    },
  };
  return preview;
}
