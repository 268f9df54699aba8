/**
 * For what a viewer can do without until its board has been drawn.
 * @param {() => void} build
 */
export function afterFirstFrame(build) {
  // The first frame is on the screen only once the second begins, and until then it needs the cores.
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(build)));
}
