// The start of an exported replay, which carries its data in the page.

import { gameNamed } from './games.js';
import { fill } from './ui/dom.js';
import { messageOf, notice } from './ui/parts.js';
import { startTheme } from './ui/theme.js';
import { viewerHead } from './viewer/layout.js';
import { createReplay, replayFacts } from './viewer/replay.js';
import { revisedTexts } from './viewer/revisions.js';

/** @import { Revision, Timeline } from './types.js' */

/** @param {string} id An element that holds gzipped JSON in Base64. */
async function unpack(id) {
  const binary = atob(document.getElementById(id)?.textContent ?? '');
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  // A Blob's bytes would make a round trip through the browser's main process.
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'))).json();
}

/**
 * @param {number} step
 * @param {number} seat
 */
async function stateAt(step, seat) {
  /** @type {{step: number, seat: number, revision: Revision}[]} */
  const turns = await unpack('states');
  const own = turns.filter((turn) => turn.seat === seat);
  const index = own.findIndex((turn) => turn.step === step);
  if (index < 0) {
    throw new Error('This page has no room for that state. “tiltyard replay state” prints any from the replay’s file.');
  }
  return revisedTexts(own.map(({ revision }) => revision))(index);
}

/** @param {Element} main */
async function open(main) {
  try {
    /** @type {Timeline} */
    const timeline = await unpack('timeline');
    const viewer = createReplay(timeline, { stateAt });
    fill(main, viewerHead(gameNamed(timeline.game).title, replayFacts(timeline), null), viewer);
  } catch (error) {
    fill(main, notice(`This exported replay is damaged, so export it again. (${messageOf(error)})`));
  }
}

startTheme();
open(document.querySelector('main') ?? document.body);
