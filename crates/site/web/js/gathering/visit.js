// Who this browser is at a gathering: its host, someone with a seat, or someone with an invitation.

import { api, hasStatus, PATIENCE_MS, Refusal } from '../net/api.js';
import { passFor } from '../net/gatherings.js';

/** @import { Gathering } from '../types.js' */
/**
 * @typedef {object} Visit
 * @property {Gathering} gathering
 * @property {{seat: number, invitation: string} | null} offer The seat that this browser may take or rename.
 * @property {string | null} linkProblem What is wrong with the link in the address, for someone who has a way in anyway.
 */

/**
 * Fails, with the reason, if nothing that the browser holds lets it in.
 * @param {string} id
 * @returns {Promise<Visit>}
 */
export async function visit(id) {
  const { key, invitations, seat: hostsSeat = -1 } = passFor(id);
  // A chat program may have taken the full stop after a link into it.
  const link = /[\w-]+/.exec(location.hash)?.[0] ?? '';
  const [known, linked] = await Promise.all([key && look(id, key), link && look(id, link)]);
  const linkProblem = linked instanceof Refusal ? linked.message : null;
  if (linked && !(linked instanceof Refusal) && linked.invited !== null) {
    const gathering = known && !(known instanceof Refusal) ? known : linked;
    return { gathering, offer: { seat: linked.invited, invitation: link }, linkProblem };
  }
  if (known && !(known instanceof Refusal)) {
    const seat = known.held[0] ?? hostsSeat;
    const invitation = invitations[seat];
    return { gathering: known, offer: invitation ? { seat, invitation } : null, linkProblem };
  }
  if (linked instanceof Refusal) throw linked;
  // The key is no good any more, but the invitation that it came from may be.
  const invitation = invitations.find(Boolean) ?? '';
  const gathering = await look(id, invitation);
  if (gathering instanceof Refusal) throw gathering;
  return { gathering, offer: { seat: gathering.invited ?? 0, invitation }, linkProblem };
}

/**
 * @param {string} id
 * @param {string} secret
 * @returns {Promise<Gathering | Refusal>}
 */
function look(id, secret) {
  return api(`/api/gatherings/${encodeURIComponent(id)}`, { key: secret, patienceMs: PATIENCE_MS }).catch((error) =>
    hasStatus(error, 401) ? error : Promise.reject(error),
  );
}
