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
 * @returns {boolean} Whether the browser kept it.
 */
export function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`tiltyard.${key}`);
    else localStorage.setItem(`tiltyard.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * The newest few of something, by id. Each change reads the list afresh, since another tab may have changed it.
 * @template T
 * @param {string} key
 * @param {number} most
 */
export function recent(key, most) {
  /** @returns {[string, T][]} */
  const entries = () => recall(key) ?? [];
  return {
    /** @param {string} id */
    get: (id) => new Map(entries()).get(id),
    /**
     * @param {string} id
     * @param {T} value
     */
    set: (id, value) => remember(key, [[id, value], ...entries().filter(([other]) => other !== id)].slice(0, most)),
  };
}

/**
 * @param {string} key
 * @param {() => void} listener Called when another tab has changed it, or this page is back from the history.
 */
export function onOutsideChange(key, listener) {
  addEventListener('storage', (event) => (event.key ?? `tiltyard.${key}`) === `tiltyard.${key}` && listener());
  addEventListener('pageshow', ({ persisted }) => persisted && listener());
}

/**
 * What this page noted before a reload, or before the reader went on and came Back.
 * @param {string} key
 * @returns {any}
 */
export function recallHere(key) {
  return history.state?.[key];
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function rememberHere(key, value) {
  try {
    history.replaceState({ ...history.state, [key]: value }, '');
  } catch {
    // Browsers limit how often and how much a page may note.
  }
}

/** @param {string} address Takes the place of this page's, which keeps its notes. */
export function readdress(address) {
  // In a notebook's frame, a relative address would start from the notebook's own.
  history.replaceState(history.state, '', new URL(address, location.href));
}
