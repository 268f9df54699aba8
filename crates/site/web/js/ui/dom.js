// The only way that elements are made. Strings become text nodes or attribute values and are never parsed as
// markup, so other people's text stays text.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/**
 * Attributes by name. `on…` adds a listener, `--…` sets a CSS variable, and false or nothing leaves one out.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/**
 * Sets text only if it changed, which spares the layout on most frames.
 * @param {Element} element
 * @param {string | number} text
 */
export function setText(element, text) {
  const [wanted, node] = [String(text), element.firstChild];
  if (element.textContent === wanted) return;
  // Changing the node that is there keeps its boxes, which a new node would have to build again.
  if (wanted && node instanceof Text && !node.nextSibling) node.data = wanted;
  else element.textContent = wanted;
}

/**
 * Wraps a renderer so that it runs only when its key differs from the last call's.
 * @template K
 * @param {(key: K) => void} render
 * @returns {(key: K) => void}
 */
export function onChange(render) {
  /** @type {K | symbol} */
  let last = Symbol('never');
  return (key) => {
    if (key === last) return;
    last = key;
    render(key);
  };
}

/**
 * Redraws part of a page, and gives the focus back to the link or control that stands for the same thing.
 * @param {HTMLElement} part
 * @param {() => void} redraw
 */
export function keepingFocus(part, redraw) {
  const controls = () => [...part.querySelectorAll('a, button, input, select')];
  const nameOf = (/** @type {Element} */ control) =>
    [
      control.closest('[data-key]')?.getAttribute('data-key'),
      control.getAttribute('href') ?? control.ariaLabel ?? control.textContent,
    ].join();
  const before = controls();
  const index = before.indexOf(document.activeElement ?? part);
  const name = index < 0 ? undefined : nameOf(before[index]);
  redraw();
  if (name === undefined) return;
  const after = controls();
  const heir = after.find((control) => nameOf(control) === name) ?? after[Math.min(index, after.length - 1)];
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Makes a function that fills `part`. It leaves alone what would look the same, so that a click or a selection is not
 * lost, and so a control must not depend on anything that it does not show.
 * @param {HTMLElement} part
 */
export function redrawer(part) {
  return (/** @type {Child} */ contents) => {
    const fresh = h('div', {}, contents);
    if (fresh.innerHTML !== part.innerHTML) keepingFocus(part, () => fill(part, [...fresh.childNodes]));
  };
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value);
    else if (name.startsWith('--')) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === false || child === null || child === undefined) return [];
  return [child instanceof Node ? child : String(child)];
}
