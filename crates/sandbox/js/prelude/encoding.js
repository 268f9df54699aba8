// `TextEncoder`, `TextDecoder` (for UTF-8), `atob` and `btoa`.

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const LEAD_BITS = [0, 0xc0, 0xe0, 0xf0];

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(text = '') {
    const source = `${text}`;
    const bytes = new Uint8Array(source.length * 3);
    return bytes.slice(0, this.encodeInto(source, bytes).written);
  }

  /**
   * @param {string} text
   * @param {Uint8Array} bytes
   */
  encodeInto(text, bytes) {
    let read = 0;
    let written = 0;
    for (const character of `${text}`.toWellFormed()) {
      const code = character.codePointAt(0) ?? 0;
      let rest = Number(code >= 0x80) + Number(code >= 0x800) + Number(code >= 0x10000);
      if (written + rest >= bytes.length) break;
      bytes[written++] = LEAD_BITS[rest] | (code >> (6 * rest));
      while (rest-- > 0) bytes[written++] = 0x80 | ((code >> (6 * rest)) & 0x3f);
      read += character.length;
    }
    return { read, written };
  }
}

/**
 * Reads the sequence that starts at `at`: its code point, or -1 if it is malformed or cut off, and where it ends.
 * @param {Uint8Array} bytes
 * @param {number} at
 */
function readSequence(bytes, at) {
  const lead = bytes[at];
  let end = at + 1;
  if (lead < 0x80) return { code: lead, end, cutOff: false };
  if (lead < 0xc2 || lead > 0xf4) return { code: -1, end, cutOff: false };
  const rest = 1 + Number(lead >= 0xe0) + Number(lead >= 0xf0);
  // The second byte's range rules out overlong forms, surrogates and code points past U+10FFFF.
  let low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  let high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  let code = lead - LEAD_BITS[rest];
  for (; end <= at + rest; end++, low = 0x80, high = 0xbf) {
    if (!(bytes[end] >= low && bytes[end] <= high)) return { code: -1, end, cutOff: end === bytes.length };
    code = (code << 6) | (bytes[end] & 0x3f);
  }
  return { code, end, cutOff: false };
}

class TextDecoder {
  #held = new Uint8Array(0);
  #started = false;

  constructor(label = 'utf-8', { fatal = false, ignoreBOM = false } = {}) {
    if (!['utf-8', 'utf8'].includes(`${label}`.trim().toLowerCase())) {
      throw new RangeError(`TextDecoder reads only UTF-8 here, not ${label}`);
    }
    this.encoding = 'utf-8';
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  /** @param {ArrayBuffer | ArrayBufferView} input */
  decode(input = new Uint8Array(0), { stream = false } = {}) {
    const fresh = ArrayBuffer.isView(input)
      ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
      : new Uint8Array(input);
    const bytes = new Uint8Array(this.#held.length + fresh.length);
    bytes.set(this.#held);
    bytes.set(fresh, this.#held.length);
    let text = '';
    let at = 0;
    while (at < bytes.length) {
      const { code, end, cutOff } = readSequence(bytes, at);
      if (cutOff && stream) break;
      if (code < 0 && this.fatal) throw new TypeError('The encoded data was not valid UTF-8');
      if (code !== 0xfeff || this.#started || this.ignoreBOM) text += String.fromCodePoint(code < 0 ? 0xfffd : code);
      this.#started = true;
      at = end;
    }
    this.#held = bytes.slice(at);
    this.#started &&= stream;
    return text;
  }
}

/** @param {string} message */
const invalidCharacter = (message) => Object.assign(new Error(message), { name: 'InvalidCharacterError' });

/**
 * Cuts the same bits into pieces of another width. The last piece is padded with zeros if `pad`, or else dropped.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @param {boolean} pad
 */
function regroup(values, from, to, pad) {
  const pieces = [];
  let bits = 0;
  let count = 0;
  for (const value of values) {
    bits = (bits << from) | value;
    for (count += from; count >= to; count -= to) pieces.push((bits >> (count - to)) & ((1 << to) - 1));
  }
  if (pad && count > 0) pieces.push((bits << (to - count)) & ((1 << to) - 1));
  return pieces;
}

/** @param {string} text */
function btoa(text) {
  const bytes = Array.from(`${text}`, (character) => character.charCodeAt(0));
  if (bytes.some((byte) => byte > 0xff)) throw invalidCharacter('btoa takes only Latin-1 text');
  const digits = regroup(bytes, 8, 6, true).map((digit) => BASE64[digit]);
  return digits.join('').padEnd(Math.ceil(digits.length / 4) * 4, '=');
}

/** @param {string} text */
function atob(text) {
  const packed = `${text}`.replace(/[\t\n\f\r ]/g, '');
  const unpadded = packed.length % 4 === 0 ? packed.replace(/==?$/, '') : packed;
  const digits = Array.from(unpadded, (character) => BASE64.indexOf(character));
  if (digits.length % 4 === 1 || digits.includes(-1)) throw invalidCharacter('atob takes only Base64');
  const characters = regroup(digits, 6, 8, false).map((byte) => String.fromCharCode(byte));
  return characters.join('');
}

module.exports = { TextEncoder, TextDecoder, atob, btoa };
