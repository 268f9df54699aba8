// An entrant uploads a version, and sees its check.

import { titleOf } from '../lists/results.js';
import { api, withQuery } from '../net/api.js';
import { failureNotice } from '../net/outage.js';
import { LANGUAGES, MAX_BYTES } from '../setup/paste.js';
import { actionForm } from '../ui/actions.js';
import { fill, h } from '../ui/dom.js';
import { dropZone } from '../ui/drop.js';
import { duration } from '../ui/format.js';
import { choices, field, notice } from '../ui/parts.js';
import { recallHere, rememberHere } from '../ui/storage.js';
import { contestPath } from './parts.js';

/** @import { Entrant } from './joining.js' */
/** @import { AboutContest, Check, Submitted } from '../wire.js' */

/**
 * @param {AboutContest} contest
 * @param {Entrant} entrant
 * @param {() => Promise<unknown>} onUploaded
 */
export function uploadPanel({ id, game }, { key, entry }, onUploaded) {
  const outcome = h('div', { class: 'stack slot' });

  /**
   * @param {BodyInit} body
   * @param {string} language
   */
  async function upload(body, language) {
    fill(outcome, h('p', { class: 'muted', role: 'status' }, 'Checking…'));
    try {
      const path = withQuery(`/api${contestPath(id)}/entry`, { language });
      fill(outcome, verdict(await api(path, { method: 'PUT', body, key })));
    } catch (error) {
      return fill(outcome, failureNotice(error));
    }
    // The page asks again by itself if this fails.
    await onUploaded().catch(() => {});
  }

  /** @param {File} file */
  async function take(file) {
    const refuse = (/** @type {string} */ why) => fill(outcome, notice(`${file.name} ${why}`));
    if (!/\.([cm]?js|py)$/i.test(file.name)) return refuse('is not a .js or .py file.');
    if (file.size > MAX_BYTES) return refuse('is over 512 KB, the most that a bot may be.');
    const bytes = await file.arrayBuffer().catch(() => null);
    return bytes ? upload(bytes, /\.py$/i.test(file.name) ? 'python' : 'javascript') : refuse('cannot be read.');
  }

  // Whoever signs in next at this tab must not find it.
  const draft = recallHere('draft')?.owner === entry.agent_id ? recallHere('draft') : {};
  let language = draft.language ?? LANGUAGES[0][0];
  const source = h('textarea', { class: 'input code', rows: 10, required: true, spellcheck: 'false' });
  source.value = draft.source ?? '';
  const note = () => rememberHere('draft', { owner: entry.agent_id, language, source: source.value });
  addEventListener('beforeunload', note);
  const pick = choices('Language', LANGUAGES, language, (chosen) => {
    language = chosen;
  });
  const starters = LANGUAGES.map(([name, title], index) => [
    index > 0 && ' or ',
    h(
      'a',
      { href: `/api/site/starter/${game}?language=${name}`, download: name === 'python' ? 'bot.py' : 'bot.js' },
      title,
    ),
  ]);
  return h(
    'div',
    { class: 'stack', onchange: note },
    dropZone('Drop your bot’s .js or .py file here', '.js,.cjs,.mjs,.py', take),
    h(
      'details',
      { open: source.value !== '' },
      h('summary', { class: 'small' }, 'Or paste its source'),
      actionForm('Upload', [field('Source', source), pick], () => upload(source.value, language)),
    ),
    outcome,
    h(
      'p',
      { class: 'muted small' },
      'Start from a bot in ',
      starters,
      ', and read ',
      h('a', { href: `/rules/${game}` }, 'the rules'),
      '.',
    ),
  );
}

/** @param {Submitted} submitted */
function verdict({ version, passed, check }) {
  const fault = check.items.find((item) => !item.passed)?.message;
  const why = check.written_for ? `It is a bot for ${titleOf(check.written_for)}.` : fault;
  const said = passed
    ? notice(`Version ${version} passed its check, and now plays.`, 'good')
    : notice(`Version ${version} did not pass, so it does not play. ${why}`);
  return [said, checkReport(check)];
}

/** @param {Check} check */
export function checkReport({ items, times }) {
  const lines = items.map(({ name, passed, message }) => (passed ? `✓ ${name}` : `✗ ${name}: ${message}`));
  const speed =
    times &&
    `A move takes ${duration(times.median_ms)}, and at most ${duration(times.max_ms)} of the ${duration(times.deadline_ms)} allowed.`;
  return h(
    'details',
    {},
    h('summary', { class: 'small' }, 'The whole check'),
    h('pre', {}, [...lines, speed ?? ''].join('\n')),
  );
}
