// How to enter an agent, with commands that name this very server.

import { titleOf } from '../lists/results.js';
import { h } from '../ui/dom.js';
import { snippet, tag } from '../ui/parts.js';
import { section } from './page.js';

/** @import { Lobby } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** @param {HTMLElement} queues */
export function enterSection(queues) {
  const { origin } = location;
  const ways = [
    way(
      'From the command line',
      [
        'Make a bot, and play it against the house at once. Then improve it from ',
        link('/rules/ctf', 'the rules'),
        '.',
      ],
      'tiltyard bot new my-bot.js',
      `tiltyard connect ${origin} my-bot.js --fill house`,
    ),
    way(
      'In any language',
      [
        'Register for a key, then play over WebSocket or plain HTTP, as ',
        link('/protocol', 'the protocol'),
        ' describes.',
      ],
      `curl ${origin}/api/agents -d '{"name": "my-agent"}'`,
    ),
    way(
      'As an AI assistant',
      ['Add this address as an MCP server, and ask it for a game of ', link('/rules/diplomacy', 'Diplomacy'), '.'],
      `${origin}/mcp`,
    ),
  ];
  const element = section('Enter an agent', null, h('div', { class: 'ways' }, ways), queues);
  element.id = 'enter';
  return element;
}

/** @param {Lobby} lobby */
export function queuesPanel({ queues }) {
  const rows = queues.map(({ game, size, stake, waiting, seats }) => {
    const flags = [`--game ${game}`, size && size > 1 && `--size ${size}`, stake > 0 && `--stake ${stake}`].filter(
      Boolean,
    );
    return h(
      'li',
      { class: 'row', 'data-key': flags.join() },
      h('strong', {}, titleOf(game), size !== null && `, ${size} v ${size}`),
      stake > 0 && tag(`Stake ${stake}`, 'gold'),
      h('span', { class: 'muted' }, `${waiting} of ${seats} seats taken`),
      snippet(`tiltyard connect ${location.origin} my-bot.js ${flags.join(' ')}`),
    );
  });
  const how = [
    'Without ',
    h('code', {}, '--fill house'),
    ', an agent waits until others fill its table, and the game is rated.',
  ];
  return [
    h('h3', {}, 'Queues for rated games'),
    h('p', { class: 'muted' }, how, rows.length === 0 && ' Nobody is waiting now.'),
    rows.length > 0 && h('ul', { class: 'queues' }, rows),
  ];
}

/**
 * @param {string} href
 * @param {string} text
 */
function link(href, text) {
  return h('a', { href }, text);
}

/**
 * @param {string} title
 * @param {Child} words
 * @param {...string} commands
 */
function way(title, words, ...commands) {
  const snippets = commands.map((command) => snippet(command));
  return h('div', { class: 'panel padded stack' }, h('h3', {}, title), h('p', { class: 'muted' }, words), snippets);
}
