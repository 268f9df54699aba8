// A match of the arena: live while it lasts, then its replay.

import { payoutsPanel } from '../lists/payouts.js';
import { matchFacts, playerLinks, sidesOf, titleOf } from '../lists/results.js';
import { loadSeries } from '../live/series.js';
import { api } from '../net/api.js';
import { ticketFor } from '../net/exhibitions.js';
import { isOperator } from '../net/operator.js';
import { ratingSwitch } from '../operator/tools.js';
import { fill, h } from '../ui/dom.js';
import { notice } from '../ui/parts.js';
import { readdress } from '../ui/storage.js';
import { setTitle } from '../ui/title.js';
import { viewerHead } from '../viewer/layout.js';
import { createReplay, replayFacts } from '../viewer/replay.js';
import { loadStoredReplay } from './replays.js';

/** @import { Match } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function matchPage(main, id) {
  // `#live` comes from starting a game: however fast it ends, its series is followed to the result.
  let following = location.hash === '#live';
  /** @type {Match} */
  let match = await api(`/api/matches/${encodeURIComponent(id)}`);
  for (;;) {
    if (match.status === 'live' || match.status === 'waiting') {
      following = true;
      const over = await showLive(main, match, ticketFor(match)?.key);
      // A seat has changed hands. The gathering's page says how, and offers it back.
      if (!over) return location.replace(`/gatherings/${match.gathering}`);
      match = { ...match, ...over };
    }
    const next = match.series?.matches[match.series.index + 1];
    if (!following || !next || match.status === 'void') break;
    match = await api(`/api/matches/${next}`);
    readdress(`/matches/${next}${location.search}#live`);
  }
  if (following) readdress(location.pathname + location.search);
  await showOver(main, match, following);
}

/** @param {Match} match */
function nameOf(match) {
  return match.game === 'ctf'
    ? sidesOf(match)
        .map(({ name }) => name)
        .join(' v ')
    : `${titleOf(match.game)} ${match.match_id}`;
}

/**
 * @param {HTMLElement} main
 * @param {Match} match
 * @param {string | undefined} key
 * @returns {Promise<Match | null>} The match once it is over, or null if the key has lost its seat at a gathering.
 */
async function showLive(main, match, key) {
  const { watch } = await import('../live/watch.js');
  const life = new AbortController();
  const series = await loadSeries(match);
  const live = watch(match, { key, top: series.element, onStatus: series.update, signal: life.signal });
  const isHost = match.gathering && ticketFor(match)?.setup;
  const invitations =
    isHost && h('a', { class: 'button compact', href: `/gatherings/${match.gathering}` }, 'Invitations');
  setTitle(`Live: ${nameOf(match)}`);
  fill(main, viewerHead(titleOf(match.game), matchFacts(match), invitations || null), live.element, playerLinks(match));
  const ended = await live.ended.finally(() => life.abort());
  return ended || match.gathering ? ended : showLive(main, match, undefined);
}

/**
 * @param {HTMLElement} main
 * @param {Match} match
 * @param {boolean} atEnd Whether to open on the result, and not play from the start.
 */
async function showOver(main, match, atEnd) {
  setTitle(nameOf(match));
  const setup = ticketFor(match)?.setup ?? `/play/${match.game}`;
  const again = h('a', { class: 'button compact primary', href: setup }, 'New game');
  const words = { out: 'Unrate this game', back: 'Rate it again', effect: 'Its result and its payouts stand.' };
  const mayUnrate = match.kind === 'public' && match.status !== 'void' && (await isOperator());
  const unrate = mayUnrate && ratingSwitch(`/matches/${match.match_id}`, match.rated, words);
  const head = (/** @type {Child} */ facts, /** @type {Child} */ actions) =>
    viewerHead(titleOf(match.game), [matchFacts(match), facts], [actions, unrate, again]);
  const [series, stored] = await Promise.all([
    loadSeries(match),
    match.replay && loadStoredReplay(match.match_id, ticketFor(match)?.key),
  ]);
  if (!stored) {
    const voided = notice(`The game was voided: ${match.void_reason}.`, 'gold');
    return fill(main, head(null, null), voided, series.element);
  }

  const { timeline, stateAt, downloads } = stored;
  const payouts = payoutsPanel(match, timeline.pot_shares ?? null);
  const viewer = createReplay(timeline, {
    stateAt,
    start: atEnd ? timeline.frames.length - 1 : undefined,
    top: [series.element, payouts],
    onEnd: () => payouts?.toggleAttribute('open', true),
  });
  fill(main, head(replayFacts(timeline), downloads), viewer, playerLinks(match));
}
