// A seat's `console`. It never throws, and once the log is full it does no work.

const MAX_LOG_CHARS = 16000;
const MAX_LINE_CHARS = 1000;

const PRINTING = [
  'log',
  'info',
  'warn',
  'error',
  'debug',
  'trace',
  'dir',
  'dirxml',
  'table',
  'group',
  'groupCollapsed',
];
const SILENT = [
  'clear',
  'count',
  'countReset',
  'groupEnd',
  'profile',
  'profileEnd',
  'time',
  'timeEnd',
  'timeLog',
  'timeStamp',
];

const { apply } = Reflect;
const { slice } = String.prototype;

/**
 * One call's arguments as a line, with the `%s` family filled in as browsers do.
 * @param {unknown[]} values
 */
function format(values) {
  const inspect = require('./inspect.js');
  const show = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : inspect(value, MAX_LINE_CHARS));
  let next = 1;
  let line = values.length === 0 ? '' : show(values[0]);
  if (typeof values[0] === 'string' && values.length > 1) {
    const template = line;
    line = '';
    // By hand, because a regular expression would change what the bot finds in `RegExp.$1`.
    for (let at = 0; at < template.length && at < MAX_LINE_CHARS; at++) {
      const code = template[at] === '%' && next < values.length ? template[at + 1] : undefined;
      if (code !== undefined && 'sdifoOc'.includes(code)) {
        if (code !== 'c') line += show(values[next]);
        next++;
        at++;
      } else line += template[at];
    }
  }
  while (next < values.length && line.length < MAX_LINE_CHARS) line += ` ${show(values[next++])}`;
  return line.length > MAX_LINE_CHARS ? `${apply(slice, line, [0, MAX_LINE_CHARS])}…` : line;
}

module.exports = function createConsole() {
  let room = MAX_LOG_CHARS;

  /** @param {unknown[]} values */
  function print(...values) {
    if (room <= 0) return;
    let line;
    try {
      line = format(values);
    } catch {
      line = '(a value that cannot be shown)';
    }
    room -= line.length + 1;
    log.pending += room > 0 ? `${line}\n` : `(the log is full: it keeps ${MAX_LOG_CHARS} characters a game)\n`;
  }

  const silent = () => {};
  /** @type {Record<string, (...values: unknown[]) => void>} */
  const console = { assert: (holds, ...values) => (holds ? undefined : print('Assertion failed:', ...values)) };
  for (const name of PRINTING) console[name] = print;
  for (const name of SILENT) console[name] = silent;

  const log = {
    console,
    /** The lines that the host has not had yet. */
    pending: '',
    take() {
      const lines = log.pending;
      log.pending = '';
      return lines;
    },
  };
  return log;
};
