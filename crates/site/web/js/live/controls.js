// Under a live board: whom the game waits for and, for the browser that started it, speed and stop.

import { api } from '../net/api.js';
import { PACES, SPEED_NAMES } from '../net/exhibitions.js';
import { countdown } from '../ui/countdown.js';
import { h, setText } from '../ui/dom.js';
import { lineUp } from '../ui/format.js';
import { liveTag, menu, messageOf, toast } from '../ui/parts.js';

/** @import { Match, Waiting } from '../types.js' */

/** A shorter wait would only flicker. */
const LEAST_DEADLINE_MS = 2000;

/**
 * @param {Match} match
 * @param {string | undefined} key
 * @param {AbortSignal} signal
 */
export function createLiveControls(match, key, signal) {
  const path = `/api/matches/${match.match_id}`;
  const report = (/** @type {unknown} */ error) => toast(messageOf(error));
  const paces = SPEED_NAMES.map(([speed]) => PACES.get(match.game)?.[speed] ?? 0);
  const speed = menu(
    'Speed',
    SPEED_NAMES.map(([, name], index) => [paces[index], name]),
    paces[1],
    (pace_ms) => {
      // Left focused, the menu would take the arrow keys that a person steers with.
      speed.blur();
      api(`${path}/pace`, { json: { pace_ms }, key }).catch(report);
    },
  );
  const stop = () => api(path, { method: 'DELETE', key }).catch(report);
  const status = h('span', { class: 'muted small clipped' });
  const clock = countdown(signal);
  const element = h(
    'div',
    { class: 'controls' },
    h('p', { class: 'live-status' }, liveTag(), status, clock.element),
    key && [speed, h('button', { type: 'button', class: 'button compact', onclick: stop }, 'Stop')],
  );
  return {
    element,
    /** @param {Waiting} waiting */
    show({ seats, deadline_ms, pace_ms }) {
      const timed = deadline_ms !== null && deadline_ms >= LEAST_DEADLINE_MS;
      setText(status, timed ? `Waiting for ${lineUp(seats.map((seat) => match.seats[seat].name))}` : '');
      clock.set(timed ? deadline_ms : null);
      const nearest = paces.findIndex((pace) => pace <= pace_ms);
      if (document.activeElement !== speed && speed.selectedIndex !== nearest) speed.selectedIndex = nearest;
    },
  };
}
