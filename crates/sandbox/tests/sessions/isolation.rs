//! Seats and games share nothing that a bot can observe, although they share a process.

use std::thread;

use tiltyard_sandbox::RuntimeChoice;

use crate::{RUNTIMES, play, sandbox};

/// Objects that outlast a game unless the sandbox sees to it. `up` is `Object.getPrototypeOf`.
const PLACES: &[&str] = &[
    "self",
    "Math",
    "Math.max",
    "Math.random",
    "Array.prototype",
    "Object.getOwnPropertyDescriptor(Map.prototype, 'size').get",
    "up(Int8Array)",
    "up(self)",
    "up([].values())",
    "up(up([].values()))",
    "up(new Map().keys())",
    "up(new Set().keys())",
    "up(''[Symbol.iterator]())",
    "up('a'.matchAll(/a/g))",
    "up(function* () {}).prototype",
    "up(async () => {}).constructor",
    "up(up(async function* () {}).prototype)",
    "self.Iterator && up([].values().map((x) => x))",
    "self.Iterator && up(Iterator.from({ next() {} }))",
    "self.Intl && up(new Intl.Segmenter().segment(''))",
    "self.Intl && Intl.Collator",
    "callSite && up(callSite)",
    "Object.getOwnPropertyDescriptor(new Error(), 'stack')?.get",
    "topLevel",
    "console",
    "console.log",
    "performance",
    "module",
    "structuredClone",
    "TextEncoder.prototype",
    "Library",
];

/// Each gives what the bot finds, and then changes it.
const TRACES: &[&str] = &[
    "[typeof implicit, (implicit = 1)]",
    "[typeof declared, (declared = 1)]",
    "[lexical, (lexical = 1)]",
    "[RegExp.$1 + RegExp.input, /(mark)/.test('mark')]",
    "[Error.stackTraceLimit, (Error.stackTraceLimit = 3)]",
    "[typeof JSON.parse, delete JSON.parse]",
    "[typeof console, delete self.console]",
    "[typeof escape, (escape = 1)]",
    "[Object.isExtensible(Math), Object.preventExtensions(Math)]",
    "[Object.isExtensible(self), Reflect.preventExtensions(self)]",
    "[up(Math) === null, Object.setPrototypeOf(Math, null)]",
    "[Object.keys(Math).length, Object.defineProperty(Math, 'sin', { enumerable: true })]",
    "[Object.keys(Math).length, Object.defineProperty(Math, 'random', { enumerable: true, writable: false })]",
    "[Object.keys(self).length, Object.defineProperty(self, 'window', { enumerable: true })]",
    "[typeof fixed, Object.defineProperty(self, 'fixed', { value: 1 })]",
    "[typeof window, Object.defineProperty(self, 'window', { value: 1, configurable: false })]",
    "[Object.getOwnPropertyNames(Math).join(), ((abs) => (delete Math.abs, Object.defineProperty(Math, 'abs', abs)))\
       (Object.getOwnPropertyDescriptor(Math, 'abs'))]",
];

/// A bot that tries the case that the tick names, and logs what it found.
fn tracer(cases: &[String]) -> String {
    let cases: Vec<String> = cases.iter().map(|case| format!("() => {case}")).collect();
    format!(
        "const up = Object.getPrototypeOf, log = console.log;
         var declared; let lexical;
         const topLevel = (function f() {{ return f.caller }})();
         const hook = Object.getOwnPropertyDescriptor(Error, 'prepareStackTrace');
         Error.prepareStackTrace = (_, sites) => sites;
         const callSite = new Error().stack[0];
         if (hook) Object.defineProperty(Error, 'prepareStackTrace', hook); else delete Error.prepareStackTrace;
         const cases = [{}];
         module.exports = ({{ tick }}) => (log(`${{cases[tick]()[0]}}`), 'yes');",
        cases.join(",\n")
    )
}

#[test]
fn nothing_that_a_bot_does_reaches_its_teammate_or_its_next_game() {
    let marks = PLACES.iter().map(|place| format!("((place) => [place?.mark, place && (place.mark = 1)])({place})"));
    let cases: Vec<String> = marks.chain(TRACES.iter().map(|&trace| trace.into())).collect();
    let source = tracer(&cases);
    for runtime in RUNTIMES {
        let sandbox = sandbox(runtime);
        for (tick, case) in (0..).zip(&cases) {
            let find = || {
                let mut session = crate::open(&sandbox, &source, crate::AMPLE);
                let mut game = crate::Game::load(&mut session, 2);
                game.step(&mut session, tick);
                game.assert_all_yes(&(runtime, case));
                game.0.into_iter().map(|mut replies| replies.remove(1).log)
            };
            let found: Vec<String> = find().chain(find()).collect();
            assert!(found.iter().all(|log| *log == found[0]), "{runtime}: {case}: {found:?}");
        }
    }
}

#[test]
fn many_short_lived_threads_share_the_pool() {
    let sandbox = sandbox(RuntimeChoice::Node);
    let source = |bot| format!("let ticks = 0; module.exports = ({{ tick }}) => tick === ticks++ && 'yes' // {bot}");
    for round in 0..5 {
        // Each round's threads have ended by the next, which reuses the children that they asked for.
        thread::scope(|scope| {
            for bot in 0..4 {
                let (sandbox, source) = (&sandbox, source(bot % 2));
                scope.spawn(move || play(sandbox, &source, 2, 20).assert_all_yes(&round));
            }
        });
    }
}

#[test]
fn a_game_that_is_given_up_mid_turn_leaves_no_answer_for_the_next() {
    let sandbox = sandbox(RuntimeChoice::Node);
    let source = "module.exports = ({ tick }) => (tick === 99 ? 'no' : 'yes')";
    let mut session = crate::open(&sandbox, source, crate::AMPLE);
    crate::Game::load(&mut session, 1);
    session.ask([0], tiltyard_sandbox::Input { words: vec![99], text: String::new() });
    drop(session);
    play(&sandbox, source, 1, 3).assert_all_yes(&source);
}
