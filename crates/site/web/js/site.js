// The start of every page of the site: picks the page by its path.

import { takeKeyFromLink } from './net/operator.js';
import { contestPage } from './pages/contest.js';
import { contestGamePage, contestGamesPage } from './pages/contest-games.js';
import { contestsPage } from './pages/contests.js';
import { ctfSetupPage } from './pages/ctf-setup.js';
import { diplomacySetupPage } from './pages/diplomacy-setup.js';
import { gatheringPage } from './pages/gathering.js';
import { homePage } from './pages/home.js';
import { leaderboardsPage } from './pages/leaderboards.js';
import { matchPage } from './pages/match.js';
import { matchesPage } from './pages/matches.js';
import { operatorPage } from './pages/operator.js';
import { organiserPage } from './pages/organiser.js';
import { playerPage } from './pages/player.js';
import { problemPage } from './pages/problem.js';
import { replayFilePage, tournamentGamePage } from './pages/replays.js';
import { tournamentPage } from './pages/tournament.js';
import { tournamentsPage } from './pages/tournaments.js';
import { fill } from './ui/dom.js';
import { recallHere, rememberHere } from './ui/storage.js';
import { startTheme } from './ui/theme.js';

/** @type {[RegExp, (main: HTMLElement, ...ids: string[]) => unknown][]} */
const PAGES = [
  [/^\/$/, homePage],
  [/^\/play\/ctf$/, ctfSetupPage],
  [/^\/play\/diplomacy$/, diplomacySetupPage],
  [/^\/gatherings\/([^/]+)$/, gatheringPage],
  [/^\/matches$/, matchesPage],
  [/^\/matches\/([^/]+)$/, matchPage],
  [/^\/leaderboards$/, leaderboardsPage],
  [/^\/fair-play$/, operatorPage],
  [/^\/players\/([^/]+)$/, playerPage],
  [/^\/tournaments$/, tournamentsPage],
  [/^\/tournaments\/([^/]+)$/, tournamentPage],
  [/^\/tournaments\/games\/([^/]+)$/, tournamentGamePage],
  [/^\/contests$/, contestsPage],
  [/^\/contests\/([^/]+)$/, contestPage],
  [/^\/contests\/([^/]+)\/organiser$/, organiserPage],
  [/^\/contests\/([^/]+)\/games$/, contestGamesPage],
  [/^\/contests\/([^/]+)\/games\/([^/]+)$/, contestGamePage],
  [/^\/replay$/, replayFilePage],
];

/** @param {HTMLElement} main */
async function route(main) {
  const [pattern, page] = PAGES.find(([pattern]) => pattern.test(location.pathname)) ?? [];
  // Any other page, such as the rules, came complete from the server.
  if (!pattern || !page) return;
  try {
    await page(main, ...(pattern.exec(location.pathname) ?? []).slice(1).map(decodeURIComponent));
    // The browser has given up on putting the reader back, since the page was empty when it loaded.
    if (recallHere('scrolled')) scrollTo(0, recallHere('scrolled'));
  } catch (error) {
    fill(main, problemPage(error));
  }
}

function markSection() {
  const section = (/** @type {string} */ path) => path.split('/')[1];
  for (const link of document.querySelectorAll('.masthead nav a')) {
    if (section(link.getAttribute('href') ?? '') === section(location.pathname)) link.ariaCurrent = 'true';
  }
}

takeKeyFromLink();
// Pasting the link into a tab that shows the site loads nothing by itself.
addEventListener('hashchange', () => takeKeyFromLink() && location.reload());
addEventListener(
  'click',
  ({ target }) => target instanceof Element && target.closest('a') && rememberHere('scrolled', scrollY),
);
document.body.toggleAttribute('data-stream', new URLSearchParams(location.search).has('stream'));
// The page's first request goes out before the saved theme is read, which waits on storage.
route(document.querySelector('main') ?? document.body);
startTheme();
markSection();
