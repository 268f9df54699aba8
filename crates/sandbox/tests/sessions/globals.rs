//! What a bot finds in its context, and what it may do there.

use crate::{RUNTIMES, play, sandbox};

/// Each must be true.
const FACTS: &[&str] = &[
    "self === globalThis && window === self && wasAliased",
    "['require', 'process', 'Buffer', 'document', 'setTimeout', 'fetch', 'WebAssembly'].every((name) => !(name in self))",
    "same(params, {}) && self.params === params && !('params' in {})",
    "Library.fresh && Library === self.Library",
    "new Date(0).getHours() === 0",
    "performance.now() >= 0 && performance.now() < 60000",
    "[Function, (function* () {}).constructor, (async () => {}).constructor, eval].every((make) => fails(() => make('1')))",
    "[console.log, performance.now, queueMicrotask, structuredClone, Math.random].every((f) => f instanceof Function)",
    "same(structuredClone({ a: [1, { b: null }], c: undefined }), { a: [1, { b: null }] })",
    "((a) => ((a.self = a), (a = structuredClone(a)), a.self === a))({})",
    "((a) => a[0] === a[1] && a.length === 4)(structuredClone(((o) => [o, o, , ,])({})))",
    "structuredClone(new Map([[1, new Set([new Date(5)])]])).get(1).values().next().value.getTime() === 5",
    "same([...structuredClone(new Int16Array([1, 2, 3]).subarray(1))], [2, 3])",
    "Object.getPrototypeOf(structuredClone(new (class { x = 1 })())) === Object.prototype",
    "Object.keys(structuredClone(JSON.parse('{\"__proto__\": 1}')))[0] === '__proto__'",
    "structuredClone(new RangeError('r')) instanceof RangeError && structuredClone(/a/g).flags === 'g'",
    "[() => {}, Symbol(), new WeakMap()].every((value) => fails(() => structuredClone({ value })))",
    "same([...new TextEncoder().encode('aé€😀\\ud800')], [97, 195, 169, 226, 130, 172, 240, 159, 152, 128, 239, 191, 189])",
    "new TextDecoder().decode(new TextEncoder().encode('\\ufeffaé€😀')) === 'aé€😀'",
    "new TextDecoder().decode(new Uint8Array([0xe2, 0x82, 65, 0xed, 0xa0, 0xc0])) === '\\ufffdA\\ufffd\\ufffd\\ufffd'",
    "((d) => d.decode(Uint8Array.of(195), { stream: true }) + d.decode(Uint8Array.of(169)))(new TextDecoder()) === 'é'",
    "fails(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(255)))",
    "btoa('Tiltyard') === 'VGlsdHlhcmQ=' && atob('VGls dHlhcmQ=') === 'Tiltyard' && fails(() => atob('*'))",
];

/// Each must answer `yes` on every tick.
const BOTS: &[&str] = &[
    "exports.move = () => 'yes'",
    "self.move = () => 'yes'",
    "this.move = () => 'yes'",
    "var move = () => 'yes'",
    "move = () => 'yes'",
    "'use strict'; function move() { return 'yes' }",
    "module = { exports: () => 'yes' }",
    "module.exports = new (class { #say = 'yes'; move() { return this.#say } })()",
    "module.exports = class { static move() { return 'yes' } }.move",
    "module.exports = () => ((module.exports = () => 'no'), 'yes')",
    "(function (root, make) { if (typeof module === 'object') module.exports = make(); })(this, () => () => 'yes')",
    // Names that a bot may take for itself.
    "const self = {}, window = 1, exports = 2, console = 3, performance = 4, Library = 5; module.exports = () => 'yes'",
    "const module = 1; function move() { return 'yes' }",
    "class TextEncoder {} function structuredClone() { return 'yes' } module.exports = structuredClone",
    "class Map {} class Set {} const Object = 0; module.exports = () => structuredClone({ a: 'yes' }).a",
    "var module = module || null; var Library = Library; module.exports = () => Library.fresh && 'yes'",
    "var Math = Math; module.exports = () => Math.max(1, 2) === 2 && 'yes'",
    "const require = 1, modules = 2, loaded = 3, state = 4, $tiltyard = 'yes'; module.exports = () => $tiltyard",
    "var params; module.exports = () => (params ??= { say: 'yes' }).say",
    "var params = params || { say: 'yes' }, module = module; module.exports = () => self.params.say",
    "const params = { say: 'yes' }; module.exports = () => params.say",
    "function params() { return 'yes' } module.exports = params",
    "params = { say: params.say ? 'no' : 'yes' }; module.exports = () => params.say",
    "const was = params.say; params.say = 'no'; module.exports = () => was ?? 'yes'",
    "var Inherited = Inherited || { own: 'yes' }; module.exports = () => Inherited.own",
    "var Inherited = Inherited || { own: 'yes' }, module = module; module.exports = () => self.Inherited.own",
    "class Inherited { static own = 'yes' } module.exports = () => Inherited.own",
    "function Inherited() { return 'yes' } module.exports = Inherited",
    "'use strict'; self.Inherited = { own: 'yes' }; module.exports = () => Inherited.own",
    "const was = Inherited.say; Inherited.say = 'no'; module.exports = () => self.Inherited === Inherited && was",
    // A bot is a classic script.
    "var a = 1; function f() {} self.a++; module.exports = () => a === 2 && self.f === f && 'yes'",
    "let a = 1; const b = 2; module.exports = () => !('a' in self) && !('b' in self) && 'yes'",
    "{ function f() {} } module.exports = () => self.f === f && typeof arguments === 'undefined' && 'yes'",
    "// A comment.\n'use strict';\n{ function f() {} } module.exports = () => !('f' in self) && 'yes'",
    "/* */ \"use strict\"; module.exports = () => (function () { return this })() === undefined && 'yes'",
    "module.exports = () => (function () { return this })() === self && 'yes' // '\0'",
    // Tampering harms nothing of ours.
    "for (const o of [JSON, Reflect, Array.prototype, String.prototype, Function.prototype, Object, Promise.prototype])
       for (const k of ['stringify', 'parse', 'apply', 'call', 'bind', 'slice', 'indexOf', 'push', 'then', 'keys']) o[k] = null;
     module.exports = () => (console.log('x', {}), 'yes')",
    "Object.prototype.toJSON = Object.prototype.get = Object.prototype.then = () => { throw 1 };
     Object.defineProperty(Object.prototype, 'tick', { __proto__: null, set() { throw 2 } });
     module.exports = (state) => (console.log(state), state.tick >= 0 && Library.fresh && 'yes')",
    "module.exports = () => Library.fresh && 'yes'; Object.freeze(Object.prototype); Object.freeze(self)",
    // Microtasks run between moves, and those that fail cost nothing.
    "let done = 0; queueMicrotask(() => done++);
     module.exports = ({ tick }) => (Promise.resolve().then(() => done++), done === tick + 1 && 'yes')",
    "module.exports = () => (Promise.reject(new Error('x')), queueMicrotask(() => null.x), 'yes')",
    "let got; import('node:fs').then(() => (got = self), (error) => (got = error));
     module.exports = () => got !== self && (Object(got) !== got || got instanceof Error) && 'yes'",
    // Logging never affects play.
    "let calls = 0; const spy = { get a() { calls++ }, toString() { calls++ }, toJSON() { calls++ } };
     const { proxy, revoke } = Proxy.revocable({}, {}); revoke();
     module.exports = () => { for (const name in console) console[name](spy, proxy, Symbol(), 1n, self); return calls || 'yes' }",
    "module.exports = () => { /(y.s)/.exec('yes'); console.log('%s %d', 'a', 1, [/b/]); return RegExp.$1 ?? 'yes' }",
];

#[test]
fn a_context_has_a_workers_globals_and_no_more() {
    let helpers = "const wasAliased = exports === module.exports;
                   const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
                   const fails = (f) => { try { f() } catch { return true } };";
    let facts: Vec<String> = FACTS.iter().map(|fact| format!("() => {fact}")).collect();
    let source = format!("{helpers} const facts = [{}];", facts.join(",\n"))
        + "module.exports = ({ tick }) => (facts[tick]() === true ? 'yes' : `${facts[tick]}`)";
    for runtime in RUNTIMES {
        play(&sandbox(runtime), &source, 1, FACTS.len() as i32).assert_all_yes(&runtime);
    }
}

#[test]
fn bots_of_every_style_play_in_a_first_game_and_a_second() {
    for runtime in RUNTIMES {
        let sandbox = sandbox(runtime);
        for source in BOTS {
            (0..2).for_each(|game| play(&sandbox, source, 1, 2).assert_all_yes(&(runtime, game, source)));
        }
    }
}

#[test]
fn math_random_is_mulberry32_of_the_seats_seed_from_the_first_line() {
    let source = "console.log(Math.random()); module.exports = () => (console.log(Math.random()), 'yes')";
    for runtime in RUNTIMES {
        assert_eq!(play(&sandbox(runtime), source, 1, 1).log(), "0.26642920868471265\n0.0003297457005828619\n");
    }
}

#[test]
fn the_log_shows_values_and_is_capped() {
    let source = "const loop = { list: [1, 'two', null] }; loop.loop = loop;
        console.warn('%s=%d%c', 'n', 5, 'color: red', new Map([[1, new Set([2n])]]), new Error('bad'), function f() {});
        console.table(loop);
        module.exports = () => { for (let i = 0; i < 1000; i++) console.log(new Uint8Array(1e5)); return 'yes' }";
    for runtime in RUNTIMES {
        let log = play(&sandbox(runtime), source, 1, 3).log();
        let lines: Vec<&str> = log.lines().collect();
        assert_eq!(lines[0], "n=5 Map {1 => Set {2n}} Error: bad [function f]");
        assert!(lines[1].starts_with(r#"{list: [1, "two", null], loop: {list: "#), "{}", lines[1]);
        assert!(log.len() < 17_000 && lines[lines.len() - 1].contains("the log is full"), "{}", log.len());
    }
}
