// What the browser keeps between visits. Where storage is off or full, the site works and forgets.

/** @typedef {'localStorage' | 'sessionStorage'} Shelf */

/**
 * @param {string} key
 * @param {Shelf} [shelf]
 * @returns {any} What was kept, or null.
 */
export function recall(key, shelf = 'localStorage') {
  try {
    return JSON.parse(window[shelf].getItem(`tiltyard.${key}`) ?? 'null');
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value Null forgets the key.
 * @param {Shelf} [shelf]
 */
export function remember(key, value, shelf = 'localStorage') {
  try {
    if (value === null) window[shelf].removeItem(`tiltyard.${key}`);
    else window[shelf].setItem(`tiltyard.${key}`, JSON.stringify(value));
  } catch {
    // Nothing is kept.
  }
}
