/**
 * A team's names, each once: "squad", or "squad + Ada".
 * @param {string[]} names
 */
export function lineUp(names) {
  return [...new Set(names)].join(' + ');
}

/**
 * Rounded as the command line rounds: an exact half goes to the even neighbour, where `toFixed` would go up.
 * @param {number} value
 * @param {number} [digits]
 */
export function fixed(value, digits = 0) {
  const isHalf = /[02468]\.?50{40}$/.test(value.toFixed(digits + 41));
  return (isHalf ? value - (Math.sign(value) * 10 ** -digits) / 4 : value).toFixed(digits);
}

/**
 * With commas between thousands. The first call of `toLocaleString` would hold up the page to load locale data.
 * @param {number} value
 */
export function whole(value) {
  return fixed(value).replace(/\B(?=(\d{3})+$)/g, ',');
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

/**
 * The server words its messages as phrases.
 * @param {string} text
 */
export function asSentence(text) {
  return capitalised(/[.!?]$/.test(text) ? text : `${text}.`).replace(/`(.*?)`/gs, '“$1”');
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
