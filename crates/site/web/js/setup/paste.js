// Paste or drop a bot, see its check, and seat it.

import { withQuery } from '../net/api.js';
import { asOperator } from '../net/operator.js';
import { fill, h } from '../ui/dom.js';
import { dropZone } from '../ui/drop.js';
import { field, messageOf, notice } from '../ui/parts.js';

/** @import { Pasted } from './bench.js' */
/** @typedef {{passed: boolean, loaded: boolean, problem: string | null, report: string, code: string | null}} Check */

const MAX_BYTES = 512 << 10;
const NAME_CHARS = 40;

/**
 * @param {string} game
 * @param {string} example
 * @param {[label: string, seat: (bot: Pasted) => void][]} places Where a bot that loads may be seated.
 */
export function pastePanel(game, example, places) {
  const name = h('input', { class: 'input', value: 'my-bot', maxlength: NAME_CHARS, spellcheck: 'false' });
  const source = h('textarea', { class: 'input code', rows: 6, spellcheck: 'false', placeholder: example });
  const outcome = h('div', { class: 'stack slot' });
  let latest = 0;

  async function check() {
    const attempt = ++latest;
    name.value = tidy(name.value);
    const bot = { name: name.value, source: source.value };
    fill(outcome, h('p', { class: 'muted', role: 'status' }, 'Checking…'));
    const shown = await asOperator(withQuery(`/api/site/check/${game}`, { name: bot.name }), { body: bot.source }).then(
      (result) => verdict({ ...bot, source: result.code ?? bot.source }, result, places),
      (error) => notice(messageOf(error)),
    );
    if (attempt === latest) fill(outcome, shown);
  }

  /** @param {File} file */
  async function take(file) {
    if (file.size > MAX_BYTES) return fill(outcome, notice(`${file.name} is over 512 KB, the most that a bot may be.`));
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return fill(outcome, notice(`${file.name} cannot be read. Is it a folder?`));
    name.value = file.name.replace(/\.[cm]?js$/i, '');
    source.value = decode(new Uint8Array(bytes));
    await check();
  }

  const forget = () => {
    latest++;
    fill(outcome);
  };
  source.addEventListener('input', (event) =>
    event instanceof InputEvent && event.inputType === 'insertFromPaste' ? check() : forget(),
  );
  name.addEventListener('input', forget);
  return h(
    'section',
    { class: 'panel padded stack' },
    h('h2', {}, 'Bring your own bot'),
    dropZone('Drop a bot’s .js file here', '.js,.cjs,.mjs', take),
    field('Or paste its source, or a model’s whole reply', source),
    h(
      'div',
      { class: 'row bottom' },
      field('Name', name),
      h('button', { type: 'button', class: 'button', onclick: check }, 'Check'),
    ),
    outcome,
  );
}

/**
 * @param {Pasted} bot
 * @param {Check} check
 * @param {[string, (bot: Pasted) => void][]} places
 */
function verdict(bot, { passed, loaded, problem, report, code }, places) {
  const failure = `${bot.name} ${loaded ? 'plays, but has a fault' : 'does not load'}: ${problem}`;
  const buttons = places.map(([label, seat]) =>
    h('button', { type: 'button', class: 'button compact', onclick: () => seat(bot) }, label),
  );
  return [
    passed ? notice(`${bot.name} passed its check.`, 'good') : notice(failure, loaded ? 'gold' : 'bad'),
    code !== null && h('p', { class: 'small muted' }, 'The bot was taken from the code in this reply.'),
    loaded && h('div', { class: 'row' }, buttons),
    h('details', {}, h('summary', { class: 'small' }, 'The whole check'), h('pre', {}, report)),
  ];
}

/**
 * A name that is safe in the address, whose lists are split at commas.
 * @param {string} name
 */
function tidy(name) {
  const plain = name.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^[.-]+|[.-]+$/g, '');
  return [...plain].slice(0, NAME_CHARS).join('') || 'my-bot';
}

/**
 * As bot files are read everywhere: a byte-order mark selects UTF-16, and anything else is UTF-8.
 * @param {Uint8Array} bytes
 */
function decode(bytes) {
  const mark = (bytes[0] << 8) | bytes[1];
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}
