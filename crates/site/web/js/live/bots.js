// For whoever started a game: the faults and logs of their own bots, as they come.

import { fill, h } from '../ui/dom.js';
import { whole } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { tag, tightName } from '../ui/parts.js';
import { cutLogNote } from '../viewer/inspector.js';

/** @import { BotNotes, Fault, Game, Match } from '../types.js' */

/**
 * @param {Game} game
 * @param {Match} match
 * @param {unknown} frame Any frame of the game.
 */
export function createBotPanel(game, match, frame) {
  const list = h('ul', { class: 'inspector' });
  const element = h(
    'section',
    { class: 'bot-notes panel', 'aria-label': 'Your bots', tabindex: 0, hidden: true },
    list,
  );

  /** @param {Fault} fault */
  const faultLine = ({ kind, count, message }) =>
    h('p', { class: 'fault' }, tag([icon('warning'), `${kind} × ${whole(count)}`], 'bad'), ' ', message);

  /** @param {BotNotes} notes */
  const entry = ({ seat, faults, logs, logs_cut }) =>
    h(
      'li',
      {},
      h(
        'div',
        { class: 'inspector-head' },
        game.crest(frame, seat),
        h('strong', {}, tightName(match.seats[seat].name)),
      ),
      faults.map(faultLine),
      logs_cut && cutLogNote(),
      logs.length > 0 && [
        h('p', { class: 'eyebrow' }, 'Log, newest first'),
        h('pre', { class: 'log' }, logs.map(({ text }) => text).join('\n')),
      ],
    );

  return {
    element,
    /** @param {BotNotes[]} notes */
    show(notes) {
      const bots = notes.filter(({ faults, logs }) => faults.length + logs.length > 0);
      // A fault matters more than another seat's log.
      fill(list, bots.sort((a, b) => Math.sign(b.faults.length) - Math.sign(a.faults.length)).map(entry));
      element.hidden = bots.length === 0;
    },
  };
}
