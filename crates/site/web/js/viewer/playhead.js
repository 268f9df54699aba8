// Where a replay is, and whether it is moving.

import { prefersStillness } from '../ui/theme.js';

/**
 * @param {number} last The index of the last frame.
 * @param {(step: number) => number} dwellMs How long a step stays on show at normal speed.
 * @param {(step: number, glideMs: number) => void} show
 * @param {(playing: boolean) => void} onPlaying
 */
export function createPlayhead(last, dwellMs, show, onPlaying) {
  let step = 0;
  let speed = 1;
  let playing = false;
  let due = 0;
  let timer = 0;

  /**
   * @param {number} to
   * @param {boolean} glide
   */
  function go(to, glide) {
    step = Math.max(0, Math.min(last, to));
    show(step, glide && !prefersStillness() ? dwellMs(step) / speed : 0);
  }

  /** @param {boolean} on */
  function setPlaying(on) {
    clearTimeout(timer);
    if (playing !== on) onPlaying(on);
    playing = on;
  }

  /** Keeps to the clock: at high speed, or on a slow machine, it passes over steps. */
  function advance() {
    const now = performance.now();
    let to = step;
    // After a long wait, as in a hidden tab, it carries on from where it was.
    if (now - due > 500) due = now;
    do due += dwellMs(++to) / speed;
    while (due <= now && to < last);
    go(to, true);
    if (step === last) setPlaying(false);
    else timer = setTimeout(advance, Math.max(16, due - now));
  }

  const playhead = {
    step: () => step,

    pause: () => setPlaying(false),

    play() {
      if (step === last) go(0, false);
      setPlaying(true);
      due = performance.now();
      timer = setTimeout(advance);
    },

    toggle: () => (playing ? playhead.pause() : playhead.play()),

    /** @param {number} to */
    seek(to) {
      go(to, to === step + 1 && to <= last);
      setPlaying(false);
    },

    /** @param {number} factor */
    setSpeed(factor) {
      speed = factor;
    },
  };
  return playhead;
}
