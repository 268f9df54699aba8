import { svg } from './dom.js';

/** Line drawings on a 24 by 24 grid. */
const PATHS = {
  play: 'M7 4.5v15l12-7.5z',
  pause: 'M7 5h2.5v14H7zM14.5 5H17v14h-2.5z',
  back: 'M15 5l-7 7 7 7',
  forward: 'M9 5l7 7-7 7',
  up: 'M5 15l7-7 7 7',
  down: 'M5 9l7 7 7-7',
  previous: 'M18 6v12l-9-6zM5.5 6v12',
  next: 'M6 6v12l9-6zM18.5 6v12',
  again: 'M4 4v5h5M4.6 9A8 8 0 1 1 4.3 14',
  link: 'M10 14a4 4 0 0 0 5.7 0l3.2-3.2a4 4 0 0 0-5.7-5.7l-1 1M14 10a4 4 0 0 0-5.7 0l-3.2 3.2a4 4 0 0 0 5.7 5.7l1-1',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  upload: 'M12 16V5M7 9l5-5 5 5M5 20h14',
  expand: 'M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5',
  theme: 'M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z',
  flag: 'M6 21V4M6 4h13l-3 4.5 3 4.5H6',
  crown: 'M4 18L3 7l5.5 4.5L12 5l3.5 6.5L21 7l-1 11z',
  lock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3',
  unlock: 'M5 11h14v9H5zM8 11V8a4 4 0 0 1 7.7-1.5',
  bolt: 'M13 3L5 13.5h6L10.5 21 19 10.5h-6z',
  home: 'M4 11l8-7 8 7M6 10v10h12V10',
  speech: 'M4 5h16v11H11l-4.5 4v-4H4z',
  clock: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2',
  warning: 'M12 4L2.5 20h19zM12 10v4.5M12 17.3v.2',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  cross: 'M6 6l12 12M18 6L6 18',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  fit: 'M9 4v5H4M15 4v5h5M9 20v-5H4M15 20v-5h5',
  dot: 'M12 10a2 2 0 1 0 0 4 2 2 0 0 0 0-4z',
  arrow: 'M4 12h15M13 6l6 6-6 6',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5a7.5 6 0 0 1 15 0',
  tower: 'M6 20V5h3v2.5h1.5V5h3v2.5H15V5h3v15zM12 20v-4',
  shield: 'M5 4h14v8c0 4.5-3 7-7 9-4-2-7-4.5-7-9z',
  cut: 'M8 20L13 4M12 20l5-16',
  void: 'M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM7 17L17 7',
  dagger: 'M20.5 3.5l-1 5-9 9-4-4 9-9zM4.5 11.5l8 8M8.5 15.5l-5 5',
  seal: 'M12 3a6 6 0 1 0 0 12 6 6 0 0 0 0-12zM8.5 14l-1.5 7 5-2.5 5 2.5-1.5-7',
  bounce: 'M19 5v14M15 12H4M8 8l-4 4 4 4',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, iconPath(name));
}

/**
 * The bare drawing, for use inside a larger picture.
 * @param {IconName} name
 */
export function iconPath(name) {
  return svg('path', { d: PATHS[name] });
}
