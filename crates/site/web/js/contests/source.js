import { api, withQuery } from '../net/api.js';
import { ask } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { download } from '../ui/parts.js';
import { contestPath } from './parts.js';
import { checkReport } from './upload.js';

/** @import { EntrySource } from '../wire.js' */

/**
 * Shows a version's source over the page, and offers it as a file.
 * @param {string} id
 * @param {{name: string, agent_id: string | null}} entrant
 * @param {{version?: number | null, key?: string | null}} options
 */
export async function showSource(id, { name, agent_id }, { version: wanted, key }) {
  /** @type {EntrySource} */
  const { version, language, source, check } = await api(
    withQuery(`/api${contestPath(id)}/sources/${agent_id}`, { version: wanted }),
    { key },
  );
  const contents = [check && checkReport(check), h('pre', { class: 'source', tabindex: 0 }, source)];
  if (await ask(`${name}, version ${version}`, contents, { yes: 'Download', no: 'Close' }))
    download(new Blob([source]), `${agent_id}-v${version}.${language === 'python' ? 'py' : 'js'}`);
}
