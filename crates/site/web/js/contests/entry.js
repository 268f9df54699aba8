// An entrant's own part of a contest's page.

import { api, withQuery } from '../net/api.js';
import { actionButton } from '../ui/actions.js';
import { ask } from '../ui/dialog.js';
import { fill, h, redrawer } from '../ui/dom.js';
import { count, fixed } from '../ui/format.js';
import { copy, empty, field, notice, smallButton, tag } from '../ui/parts.js';
import { readdress } from '../ui/storage.js';
import { cardTable } from '../ui/table.js';
import { timeAgo } from '../ui/time.js';
import { contestGameRow } from './games.js';
import { mayLeave } from './joining.js';
import { contestPath, dateAndTime, entrantLink, keepEntrantKey } from './parts.js';
import { showSource } from './source.js';
import { uploadPanel } from './upload.js';

/** @import { Contest, ContestGames, Entry, EntryVersion } from '../wire.js' */
/** @import { Entrant } from './joining.js' */

const SHOWN_TRIALS = 5;
const SHOWN_VERSIONS = 6;

/**
 * @param {Contest} first
 * @param {Entrant} entrant
 * @param {() => Promise<unknown>} refreshPage
 */
export function entryPanel(first, { key, entry: firstEntry }, refreshPage) {
  const [{ id }, base] = [first, `/api${contestPath(first.id)}`];
  let [contest, entry, showsAll] = [first, firstEntry, false];
  const [standing, versions, trials] = [0, 1, 2].map(() => h('div', { class: 'stack slot' }));
  const [upload, heading] = [uploadPanel(contest, { key, entry }, refreshPage), h('h2', { dir: 'auto' })];
  const mayChange = () => contest.status === 'open' && !entry.removed;
  const [drawStanding, drawVersions, drawTrials] = [standing, versions, trials].map(redrawer);

  /** @param {Contest} latest */
  async function refresh(latest) {
    const asks = [`${base}/entry`, `${base}/games?trials=true&limit=${SHOWN_TRIALS}`];
    /** @type {any[]} */
    const [own, tried] = await Promise.all(asks.map((path) => api(path, { key })));
    [contest, entry] = [latest, own];
    draw(tried);
  }

  /** @param {ContestGames} tried */
  function draw({ games }) {
    fill(heading, `Your entry: ${entry.name}`);
    upload.hidden = !mayChange();
    drawStanding(standingOf(contest, entry));
    drawVersions(versionTable());
    const rows = games.map((game) => contestGameRow(contest, game));
    drawTrials(rows.length > 0 && [h('h3', {}, 'Your latest trials'), h('ol', { class: 'results panel' }, rows)]);
  }

  function versionTable() {
    if (entry.versions.length === 0) return empty('You have uploaded nothing yet.');
    const isShown = (/** @type {EntryVersion} */ { version }) =>
      showsAll || version === entry.current || version > entry.versions.length - SHOWN_VERSIONS;
    const rows = entry.versions.filter(isShown).reverse().map(versionRow);
    const showAll = async () => {
      showsAll = true;
      await refreshPage();
    };
    return [
      cardTable(['Upload', 'State', 'W–D–L on the ladder', ''], rows),
      rows.length < entry.versions.length && h('div', { class: 'row' }, actionButton('Show all versions', showAll)),
    ];
  }

  /** @param {EntryVersion} row */
  function versionRow({ version, passed, problem, uploaded_at, games, wins, draws, losses, faults }) {
    const gamesAt = (/** @type {string | null} */ lost) =>
      withQuery(`${contestPath(id)}/games`, { player: entry.name, version, lost });
    const record = games > 0 && [
      h('a', { href: gamesAt(null) }, `${wins}–${draws}–${losses}`),
      losses > 0 && h('a', { class: 'small', href: gamesAt('true') }, 'Losses'),
      faults > 0 && tag(count(faults, 'fault'), 'bad'),
    ];
    const state = passed
      ? tag(version === entry.current ? 'Plays' : 'Passed', version === entry.current ? 'good' : undefined)
      : [tag('Did not pass', 'bad'), h('span', { class: 'small problem-text' }, problem)];
    /** @type {(label: string, act: () => Promise<unknown>) => HTMLElement} */
    const action = (label, act) => actionButton(label, act, `${label}: version ${version}`);
    const makeCurrent = () => api(`${base}/entry/current`, { method: 'PUT', json: { version }, key }).then(refreshPage);
    const actions = [
      passed && mayChange() && version !== entry.current && action('Make it play', makeCurrent),
      passed && mayChange() && action('Try', () => tryOut(version)),
      action('Source', () => showSource(id, entry, { version, key })),
    ];
    const name = [`Version ${version} `, h('span', { class: 'muted small' }, timeAgo(Date.parse(uploaded_at)))];
    return {
      key: version,
      cells: [name, ...[state, record, actions].map((cell) => cell && h('div', { class: 'row' }, cell))],
    };
  }

  /** @param {number} version */
  async function tryOut(version) {
    const own = entry.versions.filter(({ passed }) => passed).map((other) => other.version);
    const rivals = [...contest.sparring_partners, ...own.reverse()];
    const options = rivals.map((rival) => h('option', {}, typeof rival === 'number' ? `Your version ${rival}` : rival));
    const select = h('select', { class: 'input' }, options);
    const text = h('p', {}, 'One game is played. It is not rated, and only you and the organiser see it.');
    if (!(await ask(`Try version ${version}`, [text, field('Against', select)], { yes: 'Play' }))) return;
    await api(`${base}/entry/trials`, { json: { version, against: rivals[select.selectedIndex] }, key });
    await refreshPage();
  }

  async function signOut() {
    if (!(await mayLeave(id, { key, entry }, 'Sign out'))) return;
    keepEntrantKey(id, null);
    readdress(contestPath(id));
    location.reload();
  }

  const link = entrantLink(id, key);
  // The key is never on show, since a classroom's screens are read by everyone.
  const access = h(
    'div',
    { class: 'access-note' },
    h(
      'p',
      { class: 'small' },
      h('strong', {}, 'Keep your link somewhere safe. '),
      'It signs you in on another device, and whoever has it can read and replace your bot.',
    ),
    smallButton('Copy your link', () => copy(link, 'Link')),
    smallButton('Copy the upload command', () => copy(`tiltyard submit "${link}" ${id} bot.js`, 'Command')),
  );
  const head = h('div', { class: 'row spread' }, heading, actionButton('Sign out', signOut));
  draw({ games: [], next: null });
  const element = h(
    'section',
    { class: 'panel padded stack entry-panel' },
    head,
    standing,
    upload,
    versions,
    trials,
    access,
  );
  return { element, refresh };
}

/**
 * @param {Contest} contest
 * @param {Entry} entry
 */
function standingOf({ standings, status, is_final, opens_at }, { agent_id, current, removed }) {
  if (removed) return notice('The organiser has removed you from this contest.');
  if (status === 'upcoming') return notice(`You are in. You can upload from ${dateAndTime(opens_at)}.`, 'good');
  const row = standings.find((row) => row.agent_id === agent_id && row.version === current);
  if (!row) return current !== null && status === 'open' && h('p', {}, `Version ${current} is playing its first game.`);
  const entrants = standings.filter(({ place }) => place !== null).length;
  const isShared = standings.some((other) => other !== row && other.place === row.place);
  const place = h(
    'strong',
    {},
    `${is_final ? 'You finished in place' : 'You are in place'} ${row.place} of ${entrants}${isShared ? ', which is shared' : ''}`,
  );
  const interval = `95% interval ${fixed(row.low)} to ${fixed(row.high)}`;
  return h(
    'p',
    {},
    place,
    `. Version ${current} is rated ${fixed(row.rating)} (${interval}) after ${count(row.games, 'game')}.`,
  );
}
