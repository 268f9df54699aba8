/**
 * For what a viewer can do without until its board has been drawn.
 * @param {() => void} build
 */
export function afterFirstFrame(build) {
  requestAnimationFrame(() => setTimeout(build));
}
