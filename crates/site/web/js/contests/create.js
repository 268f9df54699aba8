// The form that creates a contest.

import { GAMES } from '../games.js';
import { api } from '../net/api.js';
import { asOperator } from '../net/operator.js';
import { actionForm } from '../ui/actions.js';
import { fill, h } from '../ui/dom.js';
import { capitalised } from '../ui/format.js';
import { choices, field } from '../ui/parts.js';
import { contestPath } from './parts.js';

/** @typedef {{enum?: string[], minimum?: number, maximum?: number, default: string | number | boolean, description?: string}} Option */
/** @typedef {{house: {id: string, note: string}[], options: Record<string, Option>}} Offer */

const ID_CHARS = 64;
/** @type {Record<string, Option>} */
const TEAM_SIZE = { size: { minimum: 1, maximum: 4, default: 2, description: 'One bot plays a whole team' } };

/** @param {HTMLInputElement} input Of the type `datetime-local`, and so in the reader's zone. */
export const timeIn = (input) => (input.value ? new Date(input.value).toISOString() : undefined);

export async function createForm() {
  const games = [...GAMES].map(([name, { title }]) => /** @type {[string, string]} */ ([name, title]));
  /** @type {Offer[]} */
  const offers = await Promise.all(games.map(([game]) => api(`/api/site/players/${game}`)));
  const settings = new Map(games.map(([game], index) => [game, gameSettings(game, offers[index])]));
  let [game, entry] = [games[0][0], 'invited'];

  const title = h('input', { class: 'input', required: true, maxlength: 200, autocomplete: 'off' });
  const id = h('input', {
    class: 'input',
    required: true,
    maxlength: ID_CHARS,
    pattern: '[a-z0-9][a-z0-9\\-]*',
    title: 'Lower-case letters, digits and hyphens',
    autocomplete: 'off',
  });
  let suggested = '';
  title.addEventListener('input', () => {
    if (id.value !== suggested) return;
    const words =
      title.value
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .toLowerCase()
        .match(/[a-z0-9]+/g) ?? [];
    suggested = words.join('-').slice(0, ID_CHARS);
    id.value = suggested;
  });
  const [opens, closes] = [0, 1].map(() => h('input', { class: 'input', type: 'datetime-local' }));
  const rounds = h('input', {
    class: 'input',
    type: 'number',
    min: 1,
    max: 1000,
    placeholder: 'Enough for 200 games each',
  });
  const publish = h('input', { type: 'checkbox' });
  const ofGame = h('div', { class: 'stack' }, settings.get(game)?.fields);
  /** @type {[string, string][]} */
  const admissions = [
    ['invited', 'Those you invite'],
    ['open', 'Anyone'],
  ];
  const fields = [
    h(
      'div',
      { class: 'fields' },
      field('Title', title),
      field('Name in its address', id),
      choices('Game', games, game, (chosen) => {
        game = chosen;
        fill(ofGame, settings.get(game)?.fields);
      }),
      choices('Who may enter', admissions, entry, (chosen) => {
        entry = chosen;
      }),
      field('Opens (empty for now)', opens),
      field('Closes (empty to close it yourself)', closes),
      field('Rounds of the final', rounds),
    ),
    ofGame,
    h('label', { class: 'check' }, publish, 'Publish the final’s sources once it is over'),
  ];
  return actionForm('Create the contest', fields, async () => {
    const schedule = {
      opens_at: timeIn(opens),
      closes_at: timeIn(closes),
      final_rounds: Number(rounds.value) || undefined,
    };
    const about = { id: id.value, title: title.value, game, entry, publish_sources: publish.checked };
    await asOperator('/api/operator/contests', { json: { ...about, ...schedule, ...settings.get(game)?.read() } });
    location.assign(`${contestPath(about.id)}/organiser`);
  });
}

/**
 * @param {string} game
 * @param {Offer} offer Its usual house player is first.
 */
function gameSettings(game, { house, options }) {
  const boxes = house.map((_, index) => h('input', { type: 'checkbox', checked: index === 0 }));
  const latestRules = { ...options.rules, default: options.rules.enum?.at(-1) ?? '' };
  const all = Object.entries({ ...(game === 'ctf' ? TEAM_SIZE : {}), ...options, rules: latestRules });
  const controls = all.map(([, option]) => control(option));
  const fields = [
    h(
      'fieldset',
      { class: 'field' },
      h('legend', { class: 'eyebrow' }, 'House players to measure against'),
      h(
        'div',
        { class: 'row' },
        house.map(({ id, note }, index) => h('label', { class: 'check', title: note }, boxes[index], id)),
      ),
    ),
    h(
      'div',
      { class: 'fields narrow' },
      all.map(([name], index) => field(capitalised(name.replaceAll('_', ' ')), controls[index])),
    ),
  ];
  const chosenIn = (
    /** @type {Option} */ option,
    /** @type {HTMLInputElement | HTMLSelectElement} */ { type, value },
  ) => {
    if (typeof option.default === 'boolean') return value === 'Yes';
    return type === 'number' ? Number(value) : value;
  };
  const read = () => ({
    house: house.filter((_, index) => boxes[index].checked).map(({ id }) => id),
    options: Object.fromEntries(all.map(([name, option], index) => [name, chosenIn(option, controls[index])])),
  });
  return { fields, read };
}

/**
 * @param {Option} option
 * @returns {HTMLInputElement | HTMLSelectElement}
 */
function control({ enum: names, minimum: min, maximum: max, default: value, description: title }) {
  if (typeof value === 'boolean')
    return control({ enum: ['No', 'Yes'], default: value ? 'Yes' : 'No', description: title });
  if (!names) return h('input', { class: 'input', type: 'number', required: true, min, max, value, title });
  return h(
    'select',
    { class: 'input', title },
    names.map((name) => h('option', { selected: name === value }, name)),
  );
}
