// The start of every page of the site: picks the page by its path.

import { takeKeyFromLink } from './net/operator.js';
import { problemPage } from './pages/problem.js';
import { fill } from './ui/dom.js';
import { recallHere, rememberHere } from './ui/storage.js';
import { startTheme } from './ui/theme.js';

/**
 * Only the modules of the page that is shown are run.
 * @type {[RegExp, () => Promise<(main: HTMLElement, ...ids: string[]) => unknown>][]}
 */
const PAGES = [
  [/^\/$/, async () => (await import('./pages/home.js')).homePage],
  [/^\/play\/ctf$/, async () => (await import('./pages/ctf-setup.js')).ctfSetupPage],
  [/^\/play\/diplomacy$/, async () => (await import('./pages/diplomacy-setup.js')).diplomacySetupPage],
  [/^\/gatherings\/([^/]+)$/, async () => (await import('./pages/gathering.js')).gatheringPage],
  [/^\/matches$/, async () => (await import('./pages/matches.js')).matchesPage],
  [/^\/matches\/([^/]+)$/, async () => (await import('./pages/match.js')).matchPage],
  [/^\/leaderboards$/, async () => (await import('./pages/leaderboards.js')).leaderboardsPage],
  [/^\/fair-play$/, async () => (await import('./pages/operator.js')).operatorPage],
  [/^\/players\/([^/]+)$/, async () => (await import('./pages/player.js')).playerPage],
  [/^\/tournaments$/, async () => (await import('./pages/tournaments.js')).tournamentsPage],
  [/^\/tournaments\/([^/]+)$/, async () => (await import('./pages/tournament.js')).tournamentPage],
  [/^\/tournaments\/games\/([^/]+)$/, async () => (await import('./pages/replays.js')).tournamentGamePage],
  [/^\/contests$/, async () => (await import('./pages/contests.js')).contestsPage],
  [/^\/contests\/([^/]+)$/, async () => (await import('./pages/contest.js')).contestPage],
  [/^\/contests\/([^/]+)\/organiser$/, async () => (await import('./pages/organiser.js')).organiserPage],
  [/^\/contests\/([^/]+)\/games$/, async () => (await import('./pages/contest-games.js')).contestGamesPage],
  [/^\/contests\/([^/]+)\/games\/([^/]+)$/, async () => (await import('./pages/contest-games.js')).contestGamePage],
  [/^\/replay$/, async () => (await import('./pages/replays.js')).replayFilePage],
];

/** @param {HTMLElement} main */
async function route(main) {
  const [pattern, load] = PAGES.find(([pattern]) => pattern.test(location.pathname)) ?? [];
  // Any other page, such as the rules, came complete from the server.
  if (!pattern || !load) return;
  try {
    const page = await load();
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
route(document.querySelector('main') ?? document.body);
startTheme();
markSection();
