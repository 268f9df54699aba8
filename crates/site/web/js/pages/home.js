import { GAMES } from '../games.js';
import { matchRow, titleOf } from '../lists/results.js';
import { standingsTable } from '../lists/standings.js';
import { createGallery } from '../live/gallery.js';
import { api, withQuery } from '../net/api.js';
import { operatorKey } from '../net/operator.js';
import { loadBench, PERSON } from '../setup/bench.js';
import { startButton } from '../setup/form.js';
import { createPreview } from '../setup/preview.js';
import { fill, h, onChange } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { empty, messageOf, notice } from '../ui/parts.js';
import { defaultCtf, startCtf } from './ctf-setup.js';
import { defaultDiplomacy, startDiplomacy } from './diplomacy-setup.js';
import { enterSection } from './enter.js';
import { boardName, leaderboardTable, loadLeaderboard } from './leaderboards.js';
import { section } from './page.js';

/** @import { Bench } from '../setup/bench.js' */
/** @import { Match } from '../types.js' */

const REFRESH_MS = 4000;
const ROWS = 7;

/** @type {Record<string, {pitch: string, play: string, start: (bench: Bench, playing: boolean) => Promise<void>}>} */
const INVITATIONS = {
  ctf: {
    pitch: 'Two teams raid across a maze. Get tagged in their half and it is jail.',
    play: 'Play',
    start(bench, playing) {
      const setup = defaultCtf(bench);
      return startCtf(bench, playing ? { ...setup, west: setup.west.with(0, PERSON) } : setup);
    },
  },
  diplomacy: {
    pitch: 'Five powers bargain in private, then all move at once. No promise is binding.',
    play: 'Take a seat',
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

  /** @type {Match[]} */
  let over = [];
  /** @type {Awaited<ReturnType<typeof loadLeaderboard>>[]} */
  let leaders = [];
  const showResults = onChange(() => {
    fill(
      recent,
      over.length > 0
        ? h('ol', { class: 'results' }, over.map(matchRow))
        : empty('No game has finished yet. Start the first one above.'),
    );
    fill(
      boards,
      leaders.map((board) =>
        h(
          'div',
          { class: 'panel' },
          h('h3', { class: 'panel-title' }, boardName(board)),
          leaderboardTable(board, true),
        ),
      ),
    );
  });

  async function refresh() {
    const list = async (/** @type {string} */ status) =>
      (await api(`/api/matches?status=${status}&limit=${ROWS}`)).matches;
    const [live, ...rest] = await Promise.all([
      list('live'),
      list('over'),
      ...[...GAMES.keys()].map((game) => loadLeaderboard(game, ROWS)),
    ]);
    [over, ...leaders] = rest;
    onNow.hidden = live.length === 0;
    gallery.show(live);
    showResults(JSON.stringify(rest));
    fill(trouble);
  }

  await refresh();
  fill(
    main,
    trouble,
    hero(),
    onNow,
    h('div', { class: 'invitations' }, [...GAMES.keys()].map(invitation)),
    h(
      'div',
      { class: 'columns' },
      section('Recent results', h('a', { href: '/matches' }, 'All games'), recent),
      section('Leaderboards', h('a', { href: '/leaderboards' }, 'In full'), boards, latest),
    ),
    enterSection(),
  );
  const report = (/** @type {unknown} */ error) => trouble.hasChildNodes() || fill(trouble, notice(messageOf(error)));
  latestTournament().then((panel) => fill(latest, panel), report);
  setInterval(() => document.hidden || refresh().catch(report), REFRESH_MS);
}

async function latestTournament() {
  const [newest] = await api('/api/site/tournaments?limit=1', { key: operatorKey() });
  if (!newest) return null;
  const path = `/tournaments/${newest.id}`;
  const { standings } = await api(`/api/site${path}`, { key: operatorKey() });
  const title = h('h3', { class: 'panel-title' }, h('a', { href: path }, `Latest tournament: ${titleOf(newest.game)}`));
  const gamesOf = (/** @type {string} */ player) => `${withQuery(path, { player })}#games`;
  return (
    standings.length > 0 && h('div', { class: 'panel' }, title, standingsTable(standings.slice(0, ROWS), gamesOf, true))
  );
}

function hero() {
  return h(
    'div',
    { class: 'hero' },
    h('h1', {}, 'Bots, models and people, ', h('em', {}, 'on one field.')),
    h('p', { class: 'muted' }, 'Watch a game, take a seat, or find out at which tick your bot lost it.'),
  );
}

/** @param {string} game */
function invitation(game) {
  const { pitch, play, start } = INVITATIONS[game];
  const preview = createPreview(game);
  preview.show({ seed: 7, size: 4 });
  const trouble = h('div', { class: 'slot' });
  const begin = (/** @type {boolean} */ playing) => async () => start(await loadBench(game), playing);
  const buttons = [
    startButton([icon('play'), 'Watch a game'], begin(false), { primary: true, trouble }),
    startButton([icon('person'), play], begin(true), { primary: false, trouble }),
    h('a', { href: `/play/${game}` }, 'Set up'),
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
