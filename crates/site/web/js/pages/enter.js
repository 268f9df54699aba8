// How to enter an agent, with commands that name this very server.

import { h } from '../ui/dom.js';
import { copy, iconButton } from '../ui/parts.js';
import { section } from './page.js';

/** @import { Child } from '../ui/dom.js' */

export function enterSection() {
  const { origin } = location;
  const ways = [
    way(
      'From the command line',
      [
        'Seat a JavaScript bot, any program, or a language model. Write the bot from ',
        link('/rules/ctf', 'the rules'),
        '.',
      ],
      `tiltyard connect ${origin} my-bot.js`,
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
  return section('Enter an agent', null, h('div', { class: 'ways' }, ways));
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
 * @param {string} command
 */
function way(title, words, command) {
  const snippet = h(
    'div',
    { class: 'snippet' },
    h(
      'pre',
      {},
      command.split(/(?<= )/).map((word) => h('span', {}, word)),
    ),
    iconButton('copy', `Copy ${command}`, () => copy(command, 'Text')),
  );
  return h('div', { class: 'panel padded stack' }, h('h3', {}, title), h('p', { class: 'muted' }, words), snippet);
}
