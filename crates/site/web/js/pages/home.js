import { GAMES } from '../games.js';
import { matchRow, titleOf } from '../lists/results.js';
import { standingsTable } from '../lists/standings.js';
import { createGallery } from '../live/gallery.js';
import { api, PATIENCE_MS, withQuery } from '../net/api.js';
import { mayStartGames } from '../net/exhibitions.js';
import { operatorKey, signIn } from '../net/operator.js';
import { failureNotice, keepFresh } from '../net/outage.js';
import { loadBench, PERSON } from '../setup/bench.js';
import { startButton } from '../setup/form.js';
import { createPreview } from '../setup/preview.js';
import { fill, h, keepingFocus, onChange } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { empty } from '../ui/parts.js';
import { defaultCtf, startCtf } from './ctf-setup.js';
import { defaultDiplomacy, startDiplomacy } from './diplomacy-setup.js';
import { enterSection, queuesPanel } from './enter.js';
import { boardName, leaderboardTable, loadLeaderboard } from './leaderboards.js';
import { section } from './page.js';

/** @import { Bench } from '../setup/bench.js' */
/** @import { Leaderboard, Match } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const REFRESH_MS = 4000;
const ROWS = 7;

/** @type {Record<string, {pitch: string, play: string, withFriends: string, start: (bench: Bench, playing: boolean) => Promise<void>}>} */
const INVITATIONS = {
  ctf: {
    pitch: 'Two teams raid across a maze. Get tagged in their half and it is jail.',
    play: 'Play',
    withFriends: '/play/ctf?west=@person&east=@guest',
    start(bench, playing) {
      const setup = defaultCtf(bench);
      return startCtf(bench, playing ? { ...setup, west: setup.west.with(0, PERSON) } : setup);
    },
  },
  diplomacy: {
    pitch: 'Five powers bargain in private, then all move at once. No promise is binding.',
    play: 'Take a seat',
    withFriends: '/play/diplomacy?seats=@person,@guest,@guest&minutes=5',
    start(bench, playing) {
      const setup = defaultDiplomacy(bench);
      return startDiplomacy(bench, playing ? setup : { ...setup, seats: setup.seats.with(0, bench.house[0]) });
    },
  },
};

/** @param {HTMLElement} main */
export async function homePage(main) {
  const gallery = createGallery();
  const onNow = section('Live now', null, gallery.element);
  const recent = h('div', { class: 'panel recent' });
  const latest = h('div', { class: 'slot' });
  const boards = h('div', { class: 'stack' });
  const trouble = h('div', { class: 'slot' });

  const queues = h('div', { class: 'panel padded stack' });
  const [showRecent, showBoards, showQueues] = [
    redrawing(recent, recentResults),
    redrawing(boards, (/** @type {Leaderboard[]} */ leaders) => leaders.map(boardPanel)),
    redrawing(queues, queuesPanel),
  ];

  async function refresh() {
    const get = (/** @type {string} */ path) => api(path, { patienceMs: PATIENCE_MS });
    const [lobby, live, over, ...leaders] = await Promise.all([
      get('/api/lobby'),
      ...['live', 'over'].map(async (status) => (await get(`/api/matches?status=${status}&limit=${ROWS}`)).matches),
      ...[...GAMES.keys()].map((game) => loadLeaderboard(game, { limit: ROWS })),
    ]);
    onNow.hidden = live.length === 0;
    gallery.show(live);
    showRecent(over);
    showBoards(leaders);
    showQueues({ queues: lobby.queues });
    return lobby;
  }

  const mayStart = await mayStartGames(await refresh());
  fill(
    main,
    trouble,
    hero(mayStart),
    onNow,
    h(
      'div',
      { class: 'invitations' },
      [...GAMES.keys()].map((game) => invitation(game, mayStart)),
    ),
    h(
      'div',
      { class: 'columns' },
      section('Recent results', h('a', { href: '/matches' }, 'All games'), recent),
      section('Leaderboards', h('a', { href: '/leaderboards' }, 'In full'), boards, latest),
    ),
    enterSection(queues),
  );
  latestTournament()
    .catch(failureNotice)
    .then((panel) => fill(latest, panel));
  keepFresh(refresh, { everyMs: REFRESH_MS, trouble });
}

/**
 * Draws `part` again whenever it is given other data.
 * @param {HTMLElement} part
 * @param {(data: any) => Child} draw
 */
function redrawing(part, draw) {
  const redraw = onChange((/** @type {string} */ json) => keepingFocus(part, () => fill(part, draw(JSON.parse(json)))));
  return (/** @type {unknown} */ data) => redraw(JSON.stringify(data));
}

/** @param {Match[]} over */
function recentResults(over) {
  return over.length > 0 ? h('ol', { class: 'results' }, over.map(matchRow)) : empty('No game has finished yet.');
}

/** @param {Leaderboard} board */
function boardPanel(board) {
  const title = h('h3', { class: 'panel-title' }, boardName(board));
  return h('div', { class: 'panel', 'data-key': board.game }, title, leaderboardTable(board, true));
}

async function latestTournament() {
  const [newest] = await api('/api/site/tournaments?limit=1', { key: operatorKey() });
  if (!newest) return null;
  const path = `/tournaments/${newest.id}`;
  const { standings } = await api(`/api/site${path}`, { key: operatorKey() });
  const title = h('h3', { class: 'panel-title' }, h('a', { href: path }, `Latest tournament: ${titleOf(newest.game)}`));
  const gamesOf = (/** @type {{name: string}} */ { name }) => `${withQuery(path, { player: name })}#games`;
  return (
    standings.length > 0 && h('div', { class: 'panel' }, title, standingsTable(standings.slice(0, ROWS), gamesOf, true))
  );
}

/** @param {boolean} mayStart */
function hero(mayStart) {
  const forVisitors = [
    'Watch its games, or enter an agent of your own. Other games are started by ',
    h('button', { type: 'button', class: 'jump', onclick: signIn }, 'the operator'),
    ', who can invite you to one.',
  ];
  return h(
    'div',
    { class: 'hero' },
    h('h1', {}, 'Bots, models and people, ', h('em', {}, 'on one field.')),
    h(
      'p',
      { class: 'muted' },
      mayStart ? 'Watch a game, take a seat, or find out at which tick your bot lost it.' : forVisitors,
    ),
  );
}

/**
 * @param {string} game
 * @param {boolean} mayStart
 */
function invitation(game, mayStart) {
  const { pitch, play, withFriends, start } = INVITATIONS[game];
  const preview = createPreview(game);
  preview.show({ seed: 7, size: 4 });
  const trouble = h('div', { class: 'slot' });
  const begin = (/** @type {boolean} */ playing) => async () => start(await loadBench(game), playing);
  const buttons = mayStart
    ? [
        startButton([icon('play'), 'Watch a game'], begin(false), { primary: true, trouble }),
        startButton([icon('person'), play], begin(true), { primary: false, trouble }),
        h('a', { href: withFriends }, 'With friends'),
        h('a', { href: `/play/${game}` }, 'Set up'),
      ]
    : [
        h('a', { class: 'button primary', href: `/matches?game=${game}` }, icon('play'), 'See the games'),
        h('a', { class: 'button', href: '#enter' }, 'Enter an agent'),
      ];
  const words = [
    h('h2', {}, titleOf(game)),
    h('p', { class: 'muted' }, pitch),
    h('div', { class: 'row' }, buttons),
    trouble,
  ];
  return h(
    'section',
    { class: 'panel framed invitation', 'aria-label': titleOf(game) },
    h('div', { class: 'padded stack' }, words),
    preview.element,
  );
}
