import { ask } from '../ui/dialog.js';
import { fill, h, keepingFocus } from '../ui/dom.js';
import { download, smallButton } from '../ui/parts.js';
import { fileNameOf } from './kept.js';

/** @import { Kept, Pasted } from './kept.js' */

/**
 * The kept bots, to be opened, downloaded or removed.
 * @param {Kept} kept
 * @param {(bot: Pasted) => void} edit
 */
export function keptList(kept, edit) {
  const element = h('div', { class: 'stack slot' });

  /** @param {Pasted} bot */
  async function remove({ name }) {
    const cost = 'It is kept nowhere else, so download it first if you may want it again.';
    if (await ask(`Remove ${name}?`, cost, { yes: 'Remove it' })) kept.remove(name);
  }

  /** @param {Pasted} bot */
  const row = (bot) =>
    h(
      'li',
      { class: 'row' },
      h('strong', {}, fileNameOf(bot)),
      smallButton('Edit', () => edit(bot), `Edit ${bot.name}`),
      smallButton('Download', () => download(new Blob([bot.source]), fileNameOf(bot)), `Download ${bot.name}`),
      smallButton('Remove', () => remove(bot), `Remove ${bot.name}`),
    );

  function draw() {
    const rows = kept.all().map(row);
    const parts = [h('h3', { class: 'eyebrow' }, 'Kept in this browser'), h('ul', { class: 'kept' }, rows)];
    keepingFocus(element, () => fill(element, rows.length > 0 && parts));
  }

  kept.onChange(draw);
  draw();
  return element;
}
