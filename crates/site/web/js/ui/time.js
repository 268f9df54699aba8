import { h, setText } from './dom.js';

const REFRESH_MS = 15_000;

/** @param {number} when Unix milliseconds. */
function ago(when) {
  const minutes = Math.floor((Date.now() - when) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(when).toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year: 'numeric' });
}

function refresh() {
  for (const time of document.querySelectorAll('time')) setText(time, ago(Date.parse(time.dateTime)));
}

setInterval(refresh, REFRESH_MS);
document.addEventListener('visibilitychange', refresh);

/**
 * How long ago something was, which stays true while the page is open.
 * @param {number} when Unix milliseconds.
 */
export function timeAgo(when) {
  return h('time', { datetime: new Date(when).toISOString() }, ago(when));
}
