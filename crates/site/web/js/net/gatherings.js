// What this browser holds of the games that it has hosted or been invited to.

import { recent } from '../ui/storage.js';

/**
 * @typedef {object} Pass
 * @property {string} [key] The host's, or a seat's.
 * @property {(string | null)[]} invitations By seat: the host has all of them, and a guest those that it has used.
 * @property {number} [seat] The host's own, if they play.
 * @property {string} [setup] For the host, the address of the page that sets up such a game again.
 */

/** @type {ReturnType<typeof recent<Pass>>} */
const passes = recent('gatherings', 50);

/**
 * @param {string} id
 * @returns {Pass}
 */
export function passFor(id) {
  return passes.get(id) ?? { invitations: [] };
}

/**
 * @param {string} id
 * @param {Partial<Pass>} change
 */
export function keepPass(id, change) {
  if (!passes.set(id, { ...passFor(id), ...change })) {
    throw new Error('This browser cannot keep your seat, because its storage is turned off or full.');
  }
}

/**
 * @param {string} id
 * @param {number} seat
 * @param {string} invitation
 */
export function keepInvitation(id, seat, invitation) {
  keepPass(id, { invitations: Object.assign(passFor(id).invitations, { [seat]: invitation }) });
}
