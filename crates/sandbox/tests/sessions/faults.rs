//! Every fault names its cause, its line where there is one, and its mend.

use std::sync::Arc;

use tiltyard_sandbox::FaultKind::{self, Exception, Invalid, Load};
use tiltyard_sandbox::{Answer, Deadlines, Input, Program, Session};

use crate::{AMPLE, RUNTIMES, play, program, sandbox};

const CASES: &[(&str, FaultKind, &[&str])] = &[
    (" \n", Load, &["bot.js is empty"]),
    ("```js\nmodule.exports = () => 'yes';\n```\n", Load, &["bot.js:1", "Markdown"]),
    ("/*\n```\n*/\nlet a b;\n\nlet c;", Load, &["bot.js:4", "Mend the syntax"]),
    ("\nimport fs from 'fs';\n", Load, &["bot.js:2", "module.exports"]),
    ("module.exports = () => {\n  return 'yes';\n", Load, &["bot.js:", "cut short"]),
    ("function move(state: any) {\n}\n", Load, &["bot.js:1", "TypeScript"]),
    ("\nconst a = await 1;\nlet b;", Load, &["bot.js:2", "remove `await`"]),
    ("<html>\n<script></script>", Load, &["bot.js:1", "web page"]),
    ("module.exports = () => 'yes';\nreturn;\n1", Load, &["bot.js:2", "SyntaxError"]),
    ("module.exports = () => 'yes'; }; () => {", Load, &["bot.js:1", "SyntaxError"]),
    ("module.exports = { play() {} }", Load, &["exports {play: [function play]}", "no `move` method"]),
    ("module.exports = null", Load, &["exports null"]),
    ("\nself.onmessage = (event) => postMessage('yes')", Load, &["bot.js:2", "do not pass messages"]),
    ("module.exports = { get move() {\n throw new Error('no move') } }", Load, &["bot.js:2", "no move"]),
    ("const exported = 1;\nconst exported = 2;", Load, &["bot.js:2", "only once"]),
    ("\nlet a important;\nlet b;", Load, &["bot.js:2", "Mend the syntax"]),
    ("throw null", Load, &["threw null"]),
    ("module.exports = () => {\n setTimeout(() => {}) }", Exception, &["bot.js:2", "no timers"]),
    ("module.exports = () => {\n postMessage('yes') }", Exception, &["bot.js:2", "do not pass messages"]),
    ("module.exports = () => new WebAssembly.Module()", Exception, &["bot.js:1", "may not generate code"]),
    ("module.exports = () => new Function('')", Exception, &["may not use `eval`"]),
    ("module.exports = (state) =>\n\n state.you.x", Exception, &["bot.js:3", "TypeError", "Check that the value"]),
    ("module.exports = () =>\n structuredClone(() => {})", Exception, &["bot.js:2", "DataCloneError"]),
    (
        "module.exports = () => {\n throw new Error('a\\n\\ud800' + 'b'.repeat(1e6)) }",
        Exception,
        &["bot.js:2", "Error: a"],
    ),
    ("module.exports = () => { throw 'lost' }", Exception, &["threw \"lost\"", "new Error"]),
    ("module.exports = () => { throw { get stack() { throw 1 } } }", Exception, &["threw {stack: [getter]}"]),
    ("module.exports = () => { throw new Proxy({}, { get: null.x }) }", Exception, &["TypeError"]),
    ("module.exports = () => new Uint8Array(2 ** 30)", Exception, &["bot.js:1", "Keep less in memory"]),
    ("module.exports = () => {}", Invalid, &["returned undefined", "\"yes\" or \"no\" on every path"]),
    ("module.exports = () => 0", Invalid, &["returned 0"]),
    ("module.exports = () => ['yes']", Invalid, &["returned [\"yes\"]"]),
    ("module.exports = () => new String('yes')", Invalid, &["returned String(yes)"]),
    ("module.exports = () => ({ toString: () => 'yes' })", Invalid, &["returned {toString"]),
    ("module.exports = async () => { throw 1 }", Invalid, &["promise", "without `async`"]),
    ("module.exports = () => { const p = Proxy.revocable({}, {}); p.revoke(); return p.proxy }", Invalid, &["Return"]),
];

#[test]
fn each_fault_is_explained() {
    for runtime in RUNTIMES {
        let sandbox = sandbox(runtime);
        for &(source, kind, words) in CASES {
            let game = play(&sandbox, source, 1, 2);
            let count = if kind == Load { 1 } else { 2 };
            assert_eq!(
                (game.moves(), game.blame()),
                (vec!["--".into()], vec![(0, kind); count]),
                "{runtime}: {source}"
            );
            let message = &game.faults().next().unwrap().1.message;
            assert!(words.iter().all(|word| message.contains(word)), "{runtime}: {source}: {message}");
            assert!(message.len() < 1000, "{runtime}: {source}");
        }
    }
}

#[test]
fn a_game_without_choices_takes_objects_as_json() {
    let source = "const loop = {}; loop.loop = loop;
        module.exports = (text) => [{ action: text.length, é: '😀😀'.slice(0, 3) }, 'pass', loop, { long: text }][tick++]; let tick = 0";
    let adapter = "module.exports = () => (words, text) => text;";
    for runtime in RUNTIMES {
        let program = Arc::new(Program { adapter, choices: &[], ..program(source) });
        let mut session = Session::open(&sandbox(runtime), program, Deadlines { load: AMPLE, turn: AMPLE }).unwrap();
        assert_eq!(session.load(0, "null".into()).unwrap().faults, []);
        // Several times what a pipe holds.
        let mut ask = || {
            session.ask([0], Input { words: Vec::new(), text: "é".repeat(200_000) });
            session.replies().unwrap().next().unwrap().1
        };
        assert_eq!(ask().answer, Some(Answer::Json(r#"{"action":200000,"é":"😀�"}"#.into())));
        for words in ["an object that holds an `action`", "cannot be written as JSON", "more than 65536 characters"] {
            let reply = ask();
            assert!(reply.answer.is_none() && reply.faults[0].message.contains(words), "{runtime}: {reply:?}");
        }
    }
}
