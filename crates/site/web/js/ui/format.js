/**
 * A team's names, each once: "squad", or "squad + Ada".
 * @param {string[]} names
 */
export function lineUp(names) {
  return [...new Set(names)].join(' + ');
}

/**
 * With commas between thousands. The first call of `toLocaleString` would hold up the page to load locale data.
 * @param {number} value
 */
export function whole(value) {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/**
 * @param {number} amount
 * @param {string} noun One that takes an s.
 */
export function count(amount, noun) {
  return `${whole(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/** @param {number} ms */
export function duration(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms.toFixed(ms < 1 ? 3 : 1)} ms`;
}

/** @param {number} when Unix milliseconds. */
export function ago(when) {
  const minutes = Math.floor((Date.now() - when) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(when).toLocaleDateString('en-GB', { day: 'numeric', month: 'short', year: 'numeric' });
}

/**
 * The server words its messages as phrases.
 * @param {string} text
 */
export function asSentence(text) {
  return capitalised(/[.!?]$/.test(text) ? text : `${text}.`).replace(/`([^`]*)`/g, '“$1”');
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
