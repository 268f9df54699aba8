// Shows a value in a line. It calls no getter, `toString` or `toJSON`, so that logging cannot change a bot's play.

const MAX_DEPTH = 4;

/**
 * @param {object} object
 * @param {string | number} key
 * @returns {PropertyDescriptor}
 */
const own = (object, key) => Object.getOwnPropertyDescriptor(object, key) ?? {};

/**
 * @param {unknown} root
 * @param {number} limit Roughly the most characters to give, which also bounds the work.
 */
module.exports = function inspect(root, limit) {
  let text = '';

  /**
   * @template T
   * @param {string} open
   * @param {Iterable<T>} items
   * @param {(item: T) => void} addItem
   * @param {string} close
   */
  function addList(open, items, addItem, close) {
    let separator = '';
    text += open;
    for (const item of items) {
      text += separator;
      separator = ', ';
      if (text.length >= limit) {
        text += '…';
        break;
      }
      addItem(item);
    }
    text += close;
  }

  /**
   * @param {object} value
   * @param {number} depth
   */
  function addObject(value, depth) {
    const addValue = (/** @type {unknown} */ item) => add(item, depth + 1);
    const addProperty = (/** @type {string | number} */ key) => {
      const property = own(value, key);
      if (property.get) text += '[getter]';
      else addValue(property.value);
    };
    const addField = (/** @type {string} */ key) => {
      text += `${key}: `;
      addProperty(key);
    };
    const addEntry = (/** @type {unknown[]} */ entry) => {
      addValue(entry[0]);
      text += ' => ';
      addValue(entry[1]);
    };
    if (value instanceof Error) text += `Error: ${sample(own(value, 'message').value)}`;
    else if (value instanceof Date) text += Date.prototype.toUTCString.call(value);
    else if (value instanceof RegExp) text += `/${sample(value.source)}/`;
    else if (value instanceof Promise) text += 'Promise';
    else if (value instanceof String) text += `String(${sample(String.prototype.valueOf.call(value))})`;
    else if (depth >= MAX_DEPTH) text += '…';
    else if (value instanceof Map) addList('Map {', Map.prototype.entries.call(value), addEntry, '}');
    else if (value instanceof Set) addList('Set {', Set.prototype.values.call(value), addValue, '}');
    else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      addList('[', Array.prototype.keys.call(value), addProperty, ']');
    } else addList('{', Object.keys(value), addField, '}');
  }

  /** @param {unknown} string */
  function sample(string) {
    if (typeof string !== 'string') return '';
    return string.length > limit ? `${string.slice(0, limit)}…` : string;
  }

  /**
   * @param {unknown} value
   * @param {number} depth
   */
  function add(value, depth) {
    if (typeof value === 'string') text += JSON.stringify(sample(value));
    else if (typeof value === 'function') text += `[function ${sample(own(value, 'name').value) || '(anonymous)'}]`;
    else if (typeof value === 'object' && value !== null) addObject(value, depth);
    else text += typeof value === 'bigint' ? `${value}n` : String(value);
  }

  add(root, 0);
  return text;
};
