// Reads a run of JSON texts, each of which came as what differs from the one before.

/** @import { Revision } from '../types.js' */

/** A jump goes through at most this many revisions that it has been through before. */
const BETWEEN_BOOKMARKS = 100;

/**
 * Gives a function from an index to that text. Nothing is put together until it is asked for.
 * @param {Revision[]} revisions
 */
export function revisedTexts(revisions) {
  /** The pieces before the first revision, before the 101st, and so on. @type {string[][]} */
  const bookmarks = [[]];
  return (/** @type {number} */ wanted) => {
    const nearest = Math.min(Math.floor(wanted / BETWEEN_BOOKMARKS), bookmarks.length - 1);
    const pieces = [...bookmarks[nearest]];
    for (let index = nearest * BETWEEN_BOOKMARKS; index <= wanted; index++) {
      if (index === bookmarks.length * BETWEEN_BOOKMARKS) bookmarks.push([...pieces]);
      const revision = revisions[index];
      for (let at = 1; at < revision.length; at += 2) pieces[Number(revision[at])] = String(revision[at + 1]);
      pieces.length = revision[0];
    }
    return pieces.join(',');
  };
}
