// Under a live board: whom the game waits for and, for the browser that started it, speed and stop.

import { api, PATIENCE_MS } from '../net/api.js';
import { PACES, SPEED_NAMES } from '../net/exhibitions.js';
import { countdown } from '../ui/countdown.js';
import { ask } from '../ui/dialog.js';
import { h, onChange, setText } from '../ui/dom.js';
import { lineUp } from '../ui/format.js';
import { liveTag, menu, messageOf, smallButton, toast } from '../ui/parts.js';

/** @import { Match, Waiting } from '../types.js' */

/** A shorter wait would only flicker. */
const LEAST_DEADLINE_MS = 2000;

/**
 * @param {Match} match
 * @param {string | undefined} key The exhibition's.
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
    (pace_ms) => api(`${path}/pace`, { json: { pace_ms }, key, patienceMs: PATIENCE_MS }).catch(report),
  );

  async function stop() {
    const what = (match.series?.matches.length ?? 1) > 1 ? 'series' : 'game';
    const cost = `What is left of the ${what} will be void, with no result for anyone, and cannot be resumed.`;
    if (!(await ask(`Stop this ${what}?`, cost, { yes: `Stop the ${what}`, no: 'Keep playing' }))) return;
    await api(path, { method: 'DELETE', key, patienceMs: PATIENCE_MS }).catch(report);
  }

  const status = h('span', { class: 'muted small clipped' });
  const clock = countdown(signal);
  const showSpeed = onChange((/** @type {number} */ index) => {
    speed.selectedIndex = index;
  });
  const element = h(
    'div',
    { class: 'controls' },
    h('p', { class: 'live-status' }, liveTag(), status, clock.element),
    key && [speed, smallButton('Stop', stop)],
  );
  return {
    element,
    /** @param {Waiting} waiting */
    show({ seats, deadline_ms, pace_ms }) {
      const timed = deadline_ms !== null && deadline_ms >= LEAST_DEADLINE_MS;
      setText(status, timed ? `Waiting for ${lineUp(seats.map((seat) => match.seats[seat].name))}` : '');
      clock.set(timed ? deadline_ms : null);
      const nearest = paces.findIndex((pace) => pace <= pace_ms);
      showSpeed(nearest);
    },
  };
}
