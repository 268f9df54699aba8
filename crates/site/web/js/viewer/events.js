/**
 * How many of the items, which are in order of step, have happened by `step`.
 * @param {{step: number}[]} items
 * @param {number} step
 */
export function countUpTo(items, step) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].step <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @template {{step: number}} T
 * @param {T[]} items In order of step.
 * @param {number} step
 */
export function eventsAt(items, step) {
  return items.slice(countUpTo(items, step - 1), countUpTo(items, step));
}
