// What the browser keeps between visits. Where storage is off or full, the site works and forgets.

/**
 * @param {string} key
 * @returns {any} What was kept, or null.
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`tiltyard.${key}`) ?? 'null');
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value Null forgets the key.
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`tiltyard.${key}`);
    else localStorage.setItem(`tiltyard.${key}`, JSON.stringify(value));
  } catch {
    // Nothing is kept.
  }
}
