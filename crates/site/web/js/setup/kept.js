// The bots that were pasted into this browser. Storage is read for every use, since another tab may have changed it.

import { onOutsideChange, recall, remember } from '../ui/storage.js';

/**
 * @typedef {{name: string, source: string, language?: 'python'}} Pasted
 * @typedef {ReturnType<typeof keptBots>} Kept
 */

/** @param {string} game */
export function keptBots(game) {
  const key = `pasted.${game}`;
  /** @type {(() => void)[]} */
  const listeners = [];
  const announce = () => {
    for (const listener of listeners) listener();
  };
  /** @returns {Pasted[]} */
  const all = () => recall(key) ?? [];
  const without = (/** @type {string} */ name) => all().filter((bot) => bot.name !== name);
  const named = (/** @type {string} */ name) => all().find((bot) => bot.name === name);
  onOutsideChange(key, announce);

  return {
    all,
    named,

    /** @param {() => void} listener */
    onChange: (listener) => listeners.push(listener),

    /** A name that no bot has. */
    freshName() {
      let name = 'my-bot';
      for (let number = 2; named(name); number++) name = `my-bot-${number}`;
      return name;
    },

    /** @param {Pasted} bot Takes the place of any of its name. */
    keep(bot) {
      if (!remember(key, [bot, ...without(bot.name)])) {
        throw new Error(
          `This browser’s storage is full or turned off, so ${bot.name} was not kept. Remove a bot to make room.`,
        );
      }
      announce();
    },

    /** @param {string} name */
    remove(name) {
      remember(key, without(name));
      announce();
    },
  };
}

/** @param {Pasted} bot */
export function fileNameOf({ name, language }) {
  return `${name}.${language === 'python' ? 'py' : 'js'}`;
}
