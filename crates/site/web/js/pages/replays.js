// Replays that are not live matches: a tournament's game, or a file.

import { titleOf } from '../lists/results.js';
import { api, request, withQuery } from '../net/api.js';
import { operatorKey } from '../net/operator.js';
import { failureNotice } from '../net/outage.js';
import { fill, h } from '../ui/dom.js';
import { dropZone } from '../ui/drop.js';
import { icon } from '../ui/icons.js';
import { download, messageOf, toast } from '../ui/parts.js';
import { setTitle } from '../ui/title.js';
import { viewerHead } from '../viewer/layout.js';
import { createReplay, replayFacts } from '../viewer/replay.js';
import { pageHead } from './page.js';

/** @import { StateSource, Timeline } from '../types.js' */

const MAX_FILE_BYTES = 16 << 20;

const DOWNLOADS = [
  ['json', 'Replay', 'The replay file'],
  ['html', 'HTML', 'This viewer as one file that works offline'],
];

/**
 * @param {string} id A match such as `m7`, a tournament's game such as `g12`, or a contest's such as `cup.12`.
 * @param {string | null} [key] Whichever shows most of its logs.
 */
export async function loadStoredReplay(id, key = operatorKey()) {
  const base = `/api/site/replays/${encodeURIComponent(id)}`;
  /** @type {Timeline} */
  const timeline = await api(`${base}/timeline`, { key });
  /** @type {StateSource} */
  const stateAt = async (step, seat) => (await request(withQuery(`${base}/state`, { step, seat }), { key })).text();
  const downloads = DOWNLOADS.map(([ending, label, title]) => {
    const [href, name] = [`${base}/${ending}`, `${id}.${ending}`];
    const onclick = (/** @type {Event} */ event) => {
      // A plain link cannot bear a key.
      if (!key) return;
      event.preventDefault();
      request(href, { key })
        .then(async (response) => download(await response.blob(), name))
        .catch((error) => toast(messageOf(error)));
    };
    return h('a', { class: 'button compact', href, download: name, title, onclick }, icon('download'), label);
  });
  return { timeline, stateAt, downloads };
}

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export async function tournamentGamePage(main, id) {
  const { timeline, stateAt, downloads } = await loadStoredReplay(`g${id}`);
  setTitle(`Tournament game ${id}`);
  fill(main, viewerHead(titleOf(timeline.game), replayFacts(timeline), downloads), createReplay(timeline, { stateAt }));
}

/** @param {HTMLElement} main */
export function replayFilePage(main) {
  const trouble = h('div', { class: 'slot' });

  /** @param {File} file */
  async function open(file) {
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error('It is over 16 MB. “tiltyard replay export” opens larger ones.');
      const body = await file.arrayBuffer();
      /** @type {Timeline} */
      const timeline = await api('/api/site/timeline', { body });
      /** @type {StateSource} */
      const stateAt = async (step, seat) =>
        (await request(withQuery('/api/site/state', { step, seat }), { body })).text();
      const viewer = createReplay(timeline, { stateAt, hasAddress: false });
      const another = h('a', { class: 'button compact', href: '/replay' }, 'Open another');
      setTitle(file.name);
      fill(main, viewerHead(titleOf(timeline.game), replayFacts(timeline), another), viewer);
    } catch (error) {
      fill(trouble, failureNotice(error, `${file.name} cannot be opened. `));
    }
  }

  const lead = [
    'Watch a game saved by ',
    h('code', {}, 'tiltyard match … --replay FILE'),
    '. The server checks it and keeps nothing.',
  ];
  fill(
    main,
    pageHead('Open a replay', lead),
    h('div', { class: 'stack' }, dropZone('Drop a replay file here', '.json', open), trouble),
  );
}
