// The arrangement that live games and replays of both games share.

import { fill, h, onChange } from '../ui/dom.js';
import { iconButton } from '../ui/parts.js';
import { tabs } from '../ui/tabs.js';
import { attachTooltip } from '../ui/tooltip.js';
import { afterFirstFrame } from './first-frame.js';
import { createZoom } from './zoom.js';

/** @import { View } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Tab } from '../ui/tabs.js' */

/**
 * @param {string} game
 * @param {View} view
 * @param {{controls: HTMLElement, tabs: Tab[], top?: Child, onTab?: () => void, isBoardFirst?: boolean}} parts
 * @param {AbortSignal} signal
 */
export function createLayout(game, view, parts, signal) {
  const ribbon = h('p', { class: 'ribbon', role: 'status' });
  const panels = tabs(parts.tabs, parts.onTab);
  const zoom = createZoom(view.board, signal);
  const board = h('div', { class: 'board' }, zoom.element, zoom.buttons, ribbon);
  attachTooltip(board);
  const stage = h(
    'section',
    { class: 'stage panel', 'aria-label': 'The game' },
    view.banner,
    board,
    parts.controls,
    view.legend,
  );
  const column = h('div', { class: 'side-column' });
  const fillColumn = () => fill(column, parts.top, view.aside(), panels);
  // Laying out the column takes longer than the board does, so it can wait until that has been drawn.
  if (parts.isBoardFirst) afterFirstFrame(fillColumn);
  else fillColumn();
  const side = h('div', { class: 'side' }, column);
  const ratio = view.board.style.getPropertyValue('--ratio');
  const element = h('div', { class: 'viewer', 'data-game': game, '--ratio': ratio }, stage, side);
  if (document.fullscreenEnabled) {
    const toggle = () => (document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen());
    parts.controls.append(iconButton('expand', 'Full screen', toggle));
  }
  return {
    element,
    centre: zoom.centre,
    /** Lays a line across the board, or takes it away if it is empty. */
    announce: onChange((/** @type {string} */ text) => fill(ribbon, text && h('span', {}, text))),
  };
}

/**
 * The line above a viewer.
 * @param {string} title
 * @param {Child} facts
 * @param {Child} actions
 */
export function viewerHead(title, facts, actions) {
  return h(
    'div',
    { class: 'viewer-head row' },
    h('h1', {}, title),
    h('div', { class: 'row viewer-facts' }, facts),
    h('div', { class: 'row' }, actions),
  );
}
