// Where the host and the guests of a game wait for one another.

import { seatList, seatName } from '../gathering/seats.js';
import { visit } from '../gathering/visit.js';
import { titleOf } from '../lists/results.js';
import { api, hasStatus, PATIENCE_MS } from '../net/api.js';
import { keepInvitation, keepPass, passFor } from '../net/gatherings.js';
import { failureNotice, keepFresh } from '../net/outage.js';
import { ask } from '../ui/dialog.js';
import { fill, h, keepingFocus, onChange } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { field, notice, tag } from '../ui/parts.js';
import { readdress, recall, remember } from '../ui/storage.js';
import { pageHead } from './page.js';
import { problemPage } from './problem.js';

/** @import { Visit } from '../gathering/visit.js' */
/** @import { Gathering } from '../types.js' */

const REFRESH_MS = 1000;
const NAME_CHARS = 64;
const LINK_TROUBLE = 'This invitation does not work';

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function gatheringPage(main, id) {
  const path = `/api/gatherings/${encodeURIComponent(id)}`;
  const [trouble, refusal] = [h('div', { class: 'slot' }), h('div', { class: 'slot' })];
  const [seats, actions] = [h('div', { class: 'stack' }), h('div', { class: 'panel padded stack' })];
  const name = h('input', { class: 'input', required: true, maxlength: NAME_CHARS, autocomplete: 'nickname' });
  /** @type {Visit} */
  let now;
  /** @type {boolean | undefined} */
  let wasStarted;
  let latest = 0;

  /**
   * @param {string} route
   * @param {{json?: object, method?: string}} options
   */
  const send = (route, options) => api(path + route, { ...options, key: passFor(id).key, patienceMs: PATIENCE_MS });

  /** @param {() => Promise<unknown>} action */
  const attempt = (action) => async () => {
    fill(refusal);
    await action()
      .then(refresh)
      .catch((error) => fill(refusal, failureNotice(error)));
  };

  async function takeSeat() {
    const { invitation } = now.offer ?? { invitation: '' };
    const chosen = name.isConnected ? name.value : undefined;
    // Found out before the seat is taken from anyone.
    keepPass(id, {});
    const { seat, key } = await send('/guests', { json: { invitation, name: chosen } });
    keepPass(id, { key });
    keepInvitation(id, seat, invitation);
    if (chosen) remember('name', chosen);
    readdress(location.pathname);
    wasStarted = false;
  }

  const start = attempt(async () => {
    const absent = now.gathering.seats.flatMap(({ arrived }, seat) => (arrived ? [] : seatName(now.gathering, seat)));
    const question = `Nobody has come to play ${absent.join(', ')}. House players can take the empty seats.`;
    if (
      absent.length > 0 &&
      !(await ask('Start without everyone?', question, { yes: 'Seat house players', no: 'Wait' }))
    )
      return;
    const { offer, gathering } = now;
    // A name that the host has typed is meant, whether or not its button was pressed.
    if (offer && gathering.held.includes(offer.seat) && name.value.trim() !== gathering.seats[offer.seat].name)
      await takeSeat();
    await send('/start', { json: { fill: absent.length > 0 ? 'house' : undefined } });
  });

  const callOff = attempt(async () => {
    if (
      !(await ask('Call this game off?', 'Every invitation will stop working.', { yes: 'Call it off', no: 'Keep it' }))
    )
      return;
    await send('', { method: 'DELETE' });
    location.replace(passFor(id).setup ?? '/');
  });

  /** @param {number} seat */
  const replace = (seat) =>
    attempt(async () => {
      const { name: sitter, arrived } = now.gathering.seats[seat];
      const cost = `${sitter} will lose the seat until they use the new one.`;
      if (arrived && !(await ask('Replace this invitation?', cost, { yes: 'Replace it' }))) return;
      keepInvitation(id, seat, (await send(`/invitations/${seat}`, { method: 'POST' })).invitation);
    })();

  const drawSeats = onChange(() =>
    keepingFocus(seats, () =>
      fill(seats, seatList(now.gathering, { id, invitations: passFor(id).invitations, replace })),
    ),
  );
  const drawActions = onChange(() => {
    const { gathering, offer, linkProblem } = now;
    name.value ||= (offer && gathering.seats[offer.seat].name) ?? recall('name') ?? '';
    const parts = [
      linkProblem && notice(linkProblem),
      seatForm(now, name, attempt(takeSeat)),
      nextStep(gathering, start, callOff),
    ];
    keepingFocus(actions, () => fill(actions, parts, refusal));
  });

  async function refresh() {
    const turn = ++latest;
    const found = await visit(id).catch((error) => {
      if (!hasStatus(error, 401) && !hasStatus(error, 404)) throw error;
      if (turn === latest && !main.querySelector('.problem')) fill(main, problemPage(error, LINK_TROUBLE));
    });
    // An answer from before the reader's last action would undo it on the screen.
    if (!found || turn !== latest) return;
    now = found;
    const { gathering, offer, linkProblem } = now;
    const { match_id, is_host, is_over, held } = gathering;
    // The host comes back here during a game to replace a link.
    const isExpected = is_host
      ? wasStarted === false
      : held.length > 0 && !linkProblem && (!offer || held.includes(offer.seat));
    if (match_id && (!is_over || wasStarted === false) && isExpected)
      return location.replace(`/matches/${match_id}#live`);
    wasStarted = match_id !== null;
    if (!seats.isConnected) {
      fill(main, trouble, head(gathering), h('div', { class: 'gathering' }, actions, seats));
    }
    drawSeats(JSON.stringify([gathering, passFor(id).invitations]));
    drawActions(JSON.stringify([offer, offer && gathering.seats[offer.seat], linkProblem, held, match_id, is_over]));
  }

  await refresh();
  addEventListener('hashchange', () => location.reload());
  keepFresh(refresh, { everyMs: REFRESH_MS, trouble, evenUnseen: true });
}

/** @param {Gathering} gathering */
function head({ game, games, options }) {
  const facts = [
    options.map ?? options.rules,
    options.years && count(options.years, 'year'),
    options.promises && 'Formal promises',
    games > 1 && count(games, 'game'),
  ];
  const rules = h('a', { href: `/rules/${game}`, target: '_blank' }, 'Read the rules');
  return pageHead(
    `A game of ${titleOf(game)}`,
    h(
      'span',
      { class: 'result-facts' },
      facts.filter(Boolean).map((fact) => tag(fact)),
      rules,
    ),
  );
}

/**
 * Takes the seat on offer, or changes the name in it.
 * @param {Visit} visit
 * @param {HTMLInputElement} name
 * @param {() => void} takeSeat
 */
function seatForm({ gathering, offer }, name, takeSeat) {
  if (!offer || gathering.is_over) return null;
  const { held, seats, match_id } = gathering;
  const [label, { name: sitter, arrived }] = [seatName(gathering, offer.seat), seats[offer.seat]];
  const isOurs = held.includes(offer.seat);
  if (!isOurs && held.length > 0 && gathering.game === 'diplomacy') {
    const ours = seatName(gathering, held[0]);
    return notice(
      `This link is for ${label}, and this browser plays ${ours}. Open it on your friend’s own device.`,
      'gold',
    );
  }
  if (isOurs && match_id) return null;
  const isElsewhere = arrived && !isOurs;
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    takeSeat();
  };
  const verb = isOurs ? 'Change name' : isElsewhere ? 'Play on this device' : 'Take the seat';
  const button = h('button', { class: isOurs ? 'button' : 'button primary' }, verb);
  return h(
    'form',
    { class: 'stack', onsubmit },
    h('h2', {}, isOurs ? `You play ${label}` : `You are invited to play ${label}`),
    isElsewhere && notice(`${sitter} has this seat open on another device, which loses it if you play here.`, 'gold'),
    h('div', { class: 'row bottom' }, !match_id && field('Your name', name), button),
  );
}

/**
 * @param {Gathering} gathering
 * @param {() => void} start
 * @param {() => void} callOff
 */
function nextStep({ match_id, is_over, is_host, held }, start, callOff) {
  const toGame = (/** @type {string} */ text) => h('a', { class: 'button', href: `/matches/${match_id}` }, text);
  if (is_over) return [h('p', {}, 'This game is over, so its invitations have expired.'), toGame('See how it went')];
  if (match_id) return [h('p', {}, 'The game has started.'), toGame(is_host ? 'Go to the game' : 'Only watch')];
  if (!is_host)
    return held.length > 0 && h('p', { role: 'status' }, 'The game will open here when the host starts it.');
  return [
    h('p', { class: 'muted' }, 'Send each friend their own link. They need no account, and see only their own seat.'),
    h('button', { type: 'button', class: 'button primary', onclick: start }, icon('play'), 'Start the game'),
    h('button', { type: 'button', class: 'button', onclick: callOff }, 'Call it off'),
  ];
}
