// `structuredClone`, for the types that a bare context has. Nothing is transferred: `transfer` lists are copied.

const ERRORS = { EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const UNCLONEABLE = [Promise, WeakMap, WeakSet, WeakRef, Symbol];
const BOXES = [Boolean, Number, String, BigInt];

const { defineProperty, getPrototypeOf, keys, prototype: PLAIN } = Object;
const { isArray } = Array;

/** @param {string} what */
function refuse(what) {
  const error = new Error(`${what} could not be cloned`);
  error.name = 'DataCloneError';
  return error;
}

/**
 * A copy of an object whose contents are not its properties, or else nothing.
 * @param {any} value
 * @param {Map<object, unknown>} seen
 * @returns {object | undefined}
 */
function cloneBuiltIn(value, seen) {
  if (value instanceof Map) {
    const copy = new Map();
    seen.set(value, copy);
    for (const [key, item] of value) copy.set(clone(key, seen), clone(item, seen));
    return copy;
  }
  if (value instanceof Set) {
    const copy = new Set();
    seen.set(value, copy);
    for (const item of value) copy.add(clone(item, seen));
    return copy;
  }
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value.source, value.flags);
  if (value instanceof ArrayBuffer) return value.slice(0);
  if (value instanceof DataView) return new DataView(clone(value.buffer, seen), value.byteOffset, value.byteLength);
  if (ArrayBuffer.isView(value)) return cloneTypedArray(value, seen);
  if (value instanceof Error) {
    const Kind = Object.hasOwn(ERRORS, value.name) ? ERRORS[/** @type {keyof ERRORS} */ (value.name)] : Error;
    return new Kind(value.message, 'cause' in value ? { cause: clone(value.cause, seen) } : undefined);
  }
  if (BOXES.some((box) => value instanceof box)) return Object(value.valueOf());
  const kind = UNCLONEABLE.find((type) => value instanceof type);
  if (kind) throw refuse(`a ${kind.name}`);
  return undefined;
}

/**
 * @param {any} array
 * @param {Map<object, unknown>} seen
 */
function cloneTypedArray(array, seen) {
  const Kind = /** @type {any} */ (globalThis)[array[Symbol.toStringTag]];
  return new Kind(clone(array.buffer, seen), array.byteOffset, array.length);
}

/**
 * @param {any} value
 * @param {Map<object, unknown>} seen What has been copied already, so that cycles and shared parts keep their shape.
 * @returns {any}
 */
function clone(value, seen) {
  if (typeof value === 'function' || typeof value === 'symbol') throw refuse(`a ${typeof value}`);
  if (typeof value !== 'object' || value === null) return value;
  const known = seen.get(value);
  if (known !== undefined) return known;
  const builtIn = isArray(value) || getPrototypeOf(value) === PLAIN ? undefined : cloneBuiltIn(value, seen);
  /** @type {any} */
  const copy = builtIn ?? (isArray(value) ? [] : {});
  seen.set(value, copy);
  if (builtIn) return copy;
  const names = keys(value);
  for (let index = 0; index < names.length; index++) {
    const name = names[index];
    const item = clone(value[name], seen);
    if (name !== '__proto__') copy[name] = item;
    else defineProperty(copy, name, { value: item, writable: true, enumerable: true, configurable: true });
  }
  if (isArray(value)) copy.length = value.length;
  return copy;
}

/** @param {unknown} value */
module.exports = function structuredClone(value) {
  return clone(value, new Map());
};
