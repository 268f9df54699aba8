// Paste, drop or edit a bot, see its check, and seat it.
//
// A check keeps nothing, since a paste is checked before the bot has its name. A button keeps it, and so does Start.

import { withQuery } from '../net/api.js';
import { asOperator } from '../net/operator.js';
import { failureNotice } from '../net/outage.js';
import { ask } from '../ui/dialog.js';
import { fill, h } from '../ui/dom.js';
import { dropZone } from '../ui/drop.js';
import { field, menu, notice, smallButton, toast } from '../ui/parts.js';
import { recallHere, rememberHere } from '../ui/storage.js';
import { seatOfKept } from './bench.js';
import { keptList } from './kept-list.js';

/** @import { Kept, Pasted } from './kept.js' */
/** @typedef {{passed: boolean, loaded: boolean, problem: string | null, report: string, code: string | null}} Check */
/**
 * @typedef {object} Seats
 * @property {() => string[]} taken Who is in each seat now.
 * @property {[label: string, seat: (bot: string) => void][]} places Where a bot may be seated.
 */

export const MAX_BYTES = 512 << 10;
const NAME_CHARS = 40;
/** @type {[string, string][]} */
export const LANGUAGES = [
  ['javascript', 'JavaScript'],
  ['python', 'Python'],
];

/**
 * @param {string} game
 * @param {string} example
 * @param {Kept} kept
 * @param {Seats} seats
 */
export function pastePanel(game, example, kept, seats) {
  const name = h('input', { class: 'input', maxlength: NAME_CHARS, spellcheck: 'false', autocomplete: 'off' });
  const source = h('textarea', {
    class: 'input code',
    rows: 8,
    spellcheck: 'false',
    placeholder: example,
    autocomplete: 'off',
  });
  const language = menu('Language', LANGUAGES, 'javascript', () => forgetCheck());
  const outcome = h('div', { class: 'stack slot' });
  let latest = 0;

  /** @returns {Pasted} Without a name of its own, it gets one that replaces no other bot. */
  const written = () => ({
    name: tidy(name.value) || kept.freshName(),
    source: source.value,
    language: language.value === 'python' ? 'python' : undefined,
  });
  const isSeated = (/** @type {string} */ bot) => seats.taken().includes(seatOfKept(bot));
  const isUnkept = () => source.value.trim() !== '' && source.value !== asTyped(kept.named(written().name)?.source);
  const note = () => rememberHere('editor', isUnkept() ? { ...written(), name: name.value } : null);

  /** @param {Pasted} bot */
  function write(bot) {
    [name.value, source.value, language.value] = [bot.name, bot.source, bot.language ?? 'javascript'];
    forgetCheck();
    note();
  }

  function forgetCheck() {
    latest++;
    fill(outcome);
  }

  /** @returns {Promise<Check | undefined>} Nothing if it could not be checked, or has been changed since. */
  async function check() {
    const attempt = ++latest;
    name.value = tidy(name.value);
    const bot = written();
    fill(outcome, h('p', { class: 'muted', role: 'status' }, 'Checking…'));
    try {
      const path = withQuery(`/api/site/check/${game}`, { name: bot.name, language: bot.language });
      /** @type {Check} */
      const result = await asOperator(path, { body: bot.source });
      if (attempt !== latest) return;
      source.value = result.code ?? bot.source;
      fill(outcome, verdict(bot.name, result, offers(bot.name)));
      return result;
    } catch (error) {
      if (attempt === latest) fill(outcome, failureNotice(error));
    }
  }

  /** @param {string} bot */
  function offers(bot) {
    const isNew = !kept.named(bot);
    /** @type {(label: string, as?: string, seat?: (bot: string) => void) => HTMLElement} */
    const offer = (label, as, seat) =>
      smallButton(label, () => {
        try {
          keep(as, seat);
        } catch (error) {
          fill(outcome, failureNotice(error));
        }
      });
    const replaceable = isNew ? kept.all().filter((other) => isSeated(other.name)) : [];
    return [
      seats.places.map(([label, seat]) => offer(label, undefined, seat)),
      replaceable.map((other) => offer(`Replace ${other.name}`, other.name)),
      offer(isNew ? 'Only keep it' : `Replace ${bot}`),
    ];
  }

  /**
   * @param {string} [as] The name to keep it under, if not its own.
   * @param {(bot: string) => void} [seat]
   */
  function keep(as = written().name, seat = undefined) {
    kept.keep({ ...written(), name: as });
    seat?.(seatOfKept(as));
    // Left there, it would be replaced by whatever is pasted next.
    write({ ...written(), name: '', source: '' });
    toast(isSeated(as) ? `${as} now plays this code` : `${as} is kept`);
  }

  /** @param {Pasted} bot */
  async function open(bot) {
    const isLost = isUnkept() && bot.name !== name.value;
    if (isLost && !(await ask('Discard the code in the editor?', 'It has not been kept.', { yes: 'Discard it' })))
      return;
    write(bot);
    source.focus();
    source.setSelectionRange(0, 0);
  }

  /** @param {File} file */
  async function take(file) {
    if (file.size > MAX_BYTES) return fill(outcome, notice(`${file.name} is over 512 KB, the most that a bot may be.`));
    const bytes = await file.arrayBuffer().catch(() => null);
    if (!bytes) return fill(outcome, notice(`${file.name} cannot be read. Is it a folder?`));
    const stem = file.name.replace(/\.([cm]?js|py)$/i, '');
    write({
      name: stem,
      source: decode(new Uint8Array(bytes)),
      language: /\.py$/i.test(file.name) ? 'python' : undefined,
    });
    await check();
  }

  const suggestName = () => name.setAttribute('placeholder', kept.freshName());
  kept.onChange(suggestName);
  suggestName();
  write(recallHere('editor') ?? { name: '', source: '' });
  source.addEventListener('input', (event) =>
    event instanceof InputEvent && event.inputType === 'insertFromPaste' ? check() : forgetCheck(),
  );
  name.addEventListener('input', forgetCheck);
  const element = h(
    'section',
    { class: 'panel padded stack', onchange: note },
    h('h2', {}, 'Bring your own bot'),
    dropZone('Drop a bot’s .js or .py file here', '.js,.cjs,.mjs,.py', take),
    field('Or paste its source, or a model’s whole reply', source),
    h(
      'div',
      { class: 'row bottom' },
      field('Name', name),
      language,
      h('button', { type: 'button', class: 'button', onclick: check }, 'Check'),
    ),
    outcome,
    keptList(kept, open),
  );
  addEventListener('beforeunload', note);

  return {
    element,

    /** Sees to it that no game starts with older code than the editor's, unless the reader wants that. */
    async settle() {
      if (!isUnkept()) return true;
      const bot = written().name;
      if (!isSeated(bot)) {
        const why =
          'The code in the editor has no seat. To play it, check it, and then seat it or let it replace a bot.';
        return ask(`Start without ${bot}?`, why, { yes: 'Start without it' });
      }
      if (!(await check())?.loaded)
        throw new Error(`The new code of ${bot} did not pass. Mend it, or empty the editor to play the old.`);
      keep();
      return true;
    },
  };
}

/**
 * @param {string} bot
 * @param {Check} check
 * @param {import('../ui/dom.js').Child} offers
 */
function verdict(bot, { passed, loaded, problem, report, code }, offers) {
  const failure = `${bot} ${loaded ? 'plays, but has a fault' : 'does not load'}: ${problem}`;
  return [
    passed ? notice(`${bot} passed its check.`, 'good') : notice(failure, loaded ? 'gold' : 'bad'),
    code !== null && h('p', { class: 'small muted' }, 'The bot was taken from the code in this reply.'),
    loaded && h('div', { class: 'row' }, offers),
    h('details', {}, h('summary', { class: 'small' }, 'The whole check'), h('pre', {}, report)),
  ];
}

/** @param {string | undefined} text As a text box gives it back. */
function asTyped(text) {
  return text?.replace(/\r\n?/g, '\n');
}

/**
 * A name that is safe in the address, whose lists are split at commas.
 * @param {string} name
 */
function tidy(name) {
  const plain = name.replace(/[^\p{L}\p{N}._-]+/gu, '-').replace(/^[.-]+|[.-]+$/g, '');
  return [...plain].slice(0, NAME_CHARS).join('');
}

/**
 * As bot files are read everywhere: a byte-order mark selects UTF-16, and anything else is UTF-8.
 * @param {Uint8Array} bytes
 */
function decode(bytes) {
  const mark = (bytes[0] << 8) | bytes[1];
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}
