// A gathering's seats: who has come, and for the host, how to ask the rest.

import { TEAM_NAMES } from '../ctf/teams.js';
import { POWERS, sideCrest } from '../lists/results.js';
import { h } from '../ui/dom.js';
import { notice, smallButton, snippet, tag } from '../ui/parts.js';

/** @import { Gathering } from '../types.js' */
/**
 * @typedef {object} Hosting
 * @property {string} id
 * @property {(string | null)[]} invitations
 * @property {(seat: number) => void} replace
 */

const isLocalPage = () => ['localhost', '127.0.0.1', '[::1]'].includes(location.hostname);

/**
 * "Blue", or "East 2".
 * @param {Gathering} gathering
 * @param {number} seat
 */
export function seatName({ size }, seat) {
  if (size === null) return POWERS[seat];
  return seat < size ? `${TEAM_NAMES.west} ${seat + 1}` : `${TEAM_NAMES.east} ${seat - size + 1}`;
}

/**
 * @param {Gathering} gathering
 * @param {Hosting} hosting
 */
export function seatList(gathering, hosting) {
  const { game, size, seats, held, is_host, is_over, origin } = gathering;
  const rows = seats.map(({ kind, name, arrived }, seat) => {
    const awaited = kind === 'agent' ? 'Waiting for an agent…' : 'Waiting for a guest…';
    const state = held.includes(seat) ? tag('You', 'gold') : kind !== 'bot' && arrived && tag('Arrived', 'good');
    return h(
      'li',
      { class: 'guest', 'data-key': seat },
      sideCrest(game, size === null ? seat : Number(seat >= size)),
      h(
        'p',
        {},
        h('span', { class: 'eyebrow' }, seatName(gathering, seat)),
        h('strong', { class: name === null && 'muted', dir: 'auto' }, name ?? awaited),
      ),
      state || (kind === 'bot' ? tag('Bot') : name !== null && tag('Has a new link')),
      is_host && !is_over && invitation(gathering, seat, hosting),
    );
  });
  const advice = [
    'Start it with ',
    h('code', {}, 'tiltyard serve --listen 0.0.0.0:7878'),
    ' to let in other devices on your network.',
  ];
  return [
    is_host &&
      !is_over &&
      isLocalPage() &&
      !origin &&
      notice(['These links work only on this computer, since the server listens to nothing else. ', advice], 'gold'),
    h('ol', { class: 'guests panel' }, rows),
  ];
}

/**
 * @param {Gathering} gathering
 * @param {number} seat
 * @param {Hosting} hosting
 */
function invitation(gathering, seat, { id, invitations, replace }) {
  const { kind, table, arrived } = gathering.seats[seat];
  const origin = (isLocalPage() && gathering.origin) || location.origin;
  const label = seatName(gathering, seat);
  if (kind === 'bot' || (kind === 'agent' && !table)) return null;
  const [text, what] = table
    ? [`tiltyard connect ${origin} my-bot.js --table ${table}`, 'code']
    : [`${origin}/gatherings/${id}#${invitations[seat]}`, 'link'];
  const parts = h(
    'div',
    { class: 'invite' },
    snippet(text, `Copy the ${table ? 'command' : 'link'} for ${label}`),
    smallButton(`Replace the ${what}`, () => replace(seat), `Replace the ${what} for ${label}`),
  );
  if (!arrived) return parts;
  const summary = gathering.held.includes(seat) ? 'Play on another device' : `Show the ${what}`;
  return h('details', {}, h('summary', { class: 'small muted' }, summary), parts);
}
