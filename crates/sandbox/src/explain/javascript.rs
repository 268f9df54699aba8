//! The mends for a JavaScript bot's errors.

use crate::Program;
use crate::reply::Thrown;

pub(super) const EXPORT: &str = "`module.exports = function move(state) { ... }`";

/// What to do instead of using a global that bots do not have.
const ABSENT_GLOBALS: [(&[&str], &str); 8] = [
    (&["require", "importScripts"], "A bot is one self-contained file: remove `require` and paste in what it needs"),
    (
        &["process", "Buffer", "global", "__dirname", "__filename"],
        "Bots do not run as Node programs: use plain JavaScript",
    ),
    (&["document", "localStorage", "navigator", "location", "alert"], "Bots have no page: use only the state"),
    (&["fetch", "XMLHttpRequest", "WebSocket"], "Bots have no network: use only the state"),
    (
        &["setTimeout", "setInterval", "setImmediate", "requestAnimationFrame"],
        "Bots have no timers: do the work inside the move function",
    ),
    (
        &["postMessage", "onmessage", "addEventListener"],
        "Bots do not pass messages: put the move function in `module.exports`, and return the move",
    ),
    (&["WebAssembly"], "Bots may not generate code: write it in JavaScript"),
    (&["crypto"], "Use `Math.random`, which is seeded for each seat"),
];

/// What to do about an error whose message holds one of these, in V8's words or in QuickJS's.
const KNOWN_ERRORS: [(&[&str], &str); 4] = [
    (&["call stack size"], "Give the recursion an end, or turn it into a loop"),
    (&["Code generation from strings", "eval is not supported"], "Bots may not use `eval` or `new Function`"),
    (&["allocation failed", "out of memory"], "Keep less in memory"),
    (&[" of null", " of undefined"], "Check that the value is there before using it"),
];

pub(super) fn runtime_mend(thrown: &Thrown) -> &'static str {
    let missing = thrown.message.strip_suffix(" is not defined").or_else(|| {
        // What `self.postMessage(...)` gives.
        thrown.message.strip_suffix(" is not a function")?.rsplit_once('.').map(|(_, name)| name)
    });
    let absent = ABSENT_GLOBALS.iter().find(|(names, _)| missing.is_some_and(|name| names.contains(&name)));
    let known = || KNOWN_ERRORS.iter().find(|(signs, _)| signs.iter().any(|sign| thrown.message.contains(sign)));
    match absent.or_else(known) {
        Some((_, mend)) => mend,
        None if thrown.message.ends_with(" is not defined") => "Declare that name, or mend its spelling",
        None => "Mend that line, or catch the error",
    }
}

pub(super) fn syntax_mend(program: &Program, thrown: &Thrown, line: Option<usize>) -> &'static str {
    let text = line.and_then(|line| program.source.lines().nth(line.checked_sub(1)?)).unwrap_or_default().trim_start();
    let starts = |words: &[&str]| words.iter().any(|word| text.starts_with(word));
    let said = || thrown.message.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    let says = |words: &[&str]| said().any(|word| words.contains(&word));
    let is_last = line.is_some_and(|line| line >= program.source.trim_end().lines().count());
    let is_typed = [": string", ": number", ": any", ": boolean"].iter().any(|annotation| text.contains(annotation));
    if program.source.lines().any(|line| line.starts_with("def move(")) {
        "This looks like Python: end the file's name in `.py`, or give `python` as its language"
    } else if says(&["declared", "redefinition", "redeclaration"]) {
        "Declare that name only once"
    } else if says(&["JSON"]) {
        "Mend the text that is given to `JSON.parse`"
    } else if starts(&["export ", "export{", "import ", "import{"]) || says(&["export", "import"]) {
        "A bot is a classic script, not an ES module: drop `import` and `export`, and assign to `module.exports`"
    } else if says(&["await"]) || text.contains("await ") {
        "A bot cannot wait: remove `await`"
    } else if starts(&["interface ", "type ", "enum "]) || is_typed {
        "This looks like TypeScript: remove the types"
    } else if program.source.trim_start().starts_with('<') {
        "This looks like a web page: save the JavaScript alone"
    } else if program.source.contains('\0') {
        "The file is not text, or is UTF-16 without a byte-order mark: save it as UTF-8"
    } else if is_last {
        "The file may have been cut short: check its end"
    } else {
        "Mend the syntax there"
    }
}

pub(super) fn missing_export(program: &Program, exported: &str) -> String {
    let find = |starts: &[&str]| {
        let opens = |line: &str| starts.iter().any(|start| line.trim_start().starts_with(start));
        program.source.lines().position(opens).map(|index| index + 1)
    };
    let file = &program.file_name;
    if exported != "{}" {
        format!("{file} exports {exported}, which is not a function and has no `move` method. Write {EXPORT}")
    } else if let Some(line) = find(&["exports =", "exports="]) {
        format!("{file}:{line}: assigning to `exports` exports nothing. Assign to `module.exports` instead")
    } else if let Some(line) = find(&["const move ", "const move=", "let move ", "let move="]) {
        format!("{file}:{line}: `move` is declared but not exported. Add `module.exports = move;`")
    } else if let Some(line) = find(&["onmessage", "self.onmessage"]) {
        format!("{file}:{line}: bots do not pass messages. Write {EXPORT} and return the move")
    } else {
        format!("{file} exports no move function. Write {EXPORT}")
    }
}
