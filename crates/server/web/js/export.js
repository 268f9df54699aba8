// The start of an exported replay, which carries its data in the page.

import { gameNamed } from './games.js';
import { fill } from './ui/dom.js';
import { messageOf, notice } from './ui/parts.js';
import { startTheme } from './ui/theme.js';
import { viewerHead } from './viewer/layout.js';
import { createReplay, replayFacts } from './viewer/replay.js';

/** @import { Timeline } from './types.js' */

/** @param {string} id An element that holds gzipped JSON in Base64. */
async function unpack(id) {
  const bytes = Uint8Array.from(atob(document.getElementById(id)?.textContent ?? ''), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/**
 * Each of a seat's states is stored as the fields that differ from its last.
 * @param {number} step
 * @param {number} seat
 */
async function stateAt(step, seat) {
  /** @type {{step: number, seat: number, changes: object}[]} */
  const turns = await unpack('states');
  const state = {};
  for (const turn of turns) {
    if (turn.seat === seat && turn.step <= step) Object.assign(state, turn.changes);
  }
  return JSON.stringify(state);
}

/** @param {Element} main */
async function open(main) {
  try {
    /** @type {Timeline} */
    const timeline = await unpack('timeline');
    const viewer = createReplay(timeline, { stateAt, signal: new AbortController().signal });
    fill(main, viewerHead(gameNamed(timeline.game).title, replayFacts(timeline), null), viewer);
  } catch (error) {
    fill(main, notice(`This exported replay is damaged, so export it again. (${messageOf(error)})`));
  }
}

startTheme();
open(document.querySelector('main') ?? document.body);
