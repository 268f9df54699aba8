// Compiles a bot's file, which is a classic script.
//
// V8 keeps what it has learnt and compiled only for a function that is called again, and a script cannot be run twice in
// one context. So where nothing depends on the difference, the file is also compiled as the body of a function, with its
// top-level variables and functions mirrored on the global object. That depends on the file alone, never on what ran before.
const vm = require('node:vm');

// Node would otherwise read the stack of whatever a bot throws, which runs the bot's getters from this realm.
const QUIETLY = { displayErrors: false };

/**
 * @param {string} source
 * @param {string} filename
 */
function compile(source, filename) {
  const importModuleDynamically = () => {
    // An Error made here would hand the bot an object of this realm.
    throw 'import() is not available to bots';
  };
  return new vm.Script(source, { filename, importModuleDynamically });
}

/** @returns {any} The global object of a new context that can make no code. */
function createContext() {
  return vm.createContext(vm.constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false, wasm: false } });
}

/**
 * @param {vm.Script} script
 * @param {vm.Context} context
 */
const run = (script, context) => script.runInContext(context, QUIETLY);

/** @param {string} source A script that parses. */
function isStrict(source) {
  try {
    compile(`${source}\n;with (0);`, '');
    return false;
  } catch {
    return true;
  }
}

/**
 * The names that a script would declare on the global object, which V8 does before the first statement runs.
 * @param {string} directive
 * @param {string} body
 */
function declaredNames(directive, body) {
  const global = createContext();
  const fixed = Object.getOwnPropertyNames(global).filter((name) => !Reflect.deleteProperty(global, name));
  try {
    run(compile(`${directive}throw 0;${body}`, ''), global);
  } catch (thrown) {
    if (thrown === 0) return Object.getOwnPropertyNames(global).filter((name) => !fixed.includes(name));
  }
  return undefined;
}

/**
 * The globals that the prelude has put on the global object's prototype. V8 gives that only a `constructor`.
 * @param {object} global
 */
const inheritedNames = (global) =>
  Object.getOwnPropertyNames(Object.getPrototypeOf(global)).filter((name) => name !== 'constructor');

/**
 * The file as a script whose value is a function. That takes a function which puts accessors on the global object.
 * @param {string} source
 * @param {string} filename
 * @param {object} global As a bot finds it. `var module = module || {}` would mean something else in a function.
 */
function compileAsFunction(source, filename, global) {
  const body = source.replace(/^#!/, '//');
  const directive = isStrict(body) ? "'use strict';" : '';
  const names = declaredNames(directive, body);
  const isTaken = (/** @type {string} */ name) => name in global && !inheritedNames(global).includes(name);
  if (!names || names.some(isTaken) || source.includes('$tiltyard')) return undefined;
  const mirror = names.map(
    (name) => `get ${name}() { return ${name} }, set ${name}($tiltyard) { ${name} = $tiltyard }`,
  );
  try {
    // All on the first line, so that line numbers stay true.
    return compile(`($tiltyard) => {${directive}$tiltyard({${mirror}});${body}\n}`, filename);
  } catch {
    return undefined;
  }
}

module.exports = { compile, compileAsFunction, createContext, inheritedNames, run };
