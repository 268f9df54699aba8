//! Puts a fault into words: its cause, its place, and its mend where one is known.

use std::time::Duration;

use crate::process::{SLEEP_LIMIT, Trouble};
use crate::reply::{Outcome, Thrown};
use crate::{Fault, FaultKind, MEMORY_CAP, Program};

const EXPORT: &str = "`module.exports = function move(state) { ... }`";
const RETIRED: &str = "so the seat sits out the rest of the game";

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

pub(crate) fn failed_load(program: &Program, outcome: &Outcome) -> Fault {
    let file = &program.file_name;
    let message = match outcome {
        _ if program.source.trim().is_empty() => format!("{file} is empty. Write the bot in it, as {EXPORT}"),
        Outcome::Thrown(thrown) => match fence_line(program, thrown) {
            Some(line) => format!(
                "{file}:{line}: this is Markdown, not JavaScript. \
                 Keep only the code between the fences, or let `tiltyard bot add` do that"
            ),
            None => exception(program, thrown),
        },
        Outcome::ThrownValue(value) => thrown_value(file, value),
        Outcome::Exported(exported) => missing_export(program, exported),
        _ => format!("{file} did not load"),
    };
    Fault { kind: FaultKind::Load, message }
}

pub(crate) fn failed_turn(program: &Program, outcome: &Outcome) -> Fault {
    let file = &program.file_name;
    let (kind, message) = match outcome {
        Outcome::Thrown(thrown) => (FaultKind::Exception, exception(program, thrown)),
        Outcome::ThrownValue(value) => (FaultKind::Exception, thrown_value(file, value)),
        Outcome::Promise => {
            (FaultKind::Invalid, format!("{file} returned a promise. Return the move itself, without `async`"))
        }
        Outcome::Returned(value) => {
            (FaultKind::Invalid, format!("{file} returned {value}. {}", wanted(program, value)))
        }
        _ => (FaultKind::Invalid, format!("{file} gave no move")),
    };
    Fault { kind, message }
}

pub(crate) fn retired(program: &Program, trouble: &Trouble, deadline: Duration, is_loading: bool) -> Fault {
    let (kind, cause, mend) = match trouble {
        Trouble::Overran => (
            FaultKind::Timeout,
            format!("took more than {}", spell(deadline)),
            "Look for a loop that never ends, or do less work at once",
        ),
        Trouble::Slept => {
            (FaultKind::Timeout, format!("slept for more than {}", spell(SLEEP_LIMIT)), "Answer without waiting")
        }
        Trouble::OutOfMemory => (
            FaultKind::Memory,
            format!("needed more than {} MB of memory", MEMORY_CAP >> 20),
            "Look for a list or cache that only grows",
        ),
        Trouble::Crashed | Trouble::Killed => (
            FaultKind::Crash,
            "crashed the JavaScript engine".to_owned(),
            "Look for a huge allocation, or try the other `--runtime`",
        ),
    };
    let (kind, when) = if is_loading { (FaultKind::Load, "while loading") } else { (kind, "in one move") };
    let when = if matches!(kind, FaultKind::Load) || *trouble == Trouble::Overran {
        format!(" {when}")
    } else {
        String::new()
    };
    Fault { kind, message: format!("{} {cause}{when}, {RETIRED}. {mend}", program.file_name) }
}

pub(crate) fn late(program: &Program, deadline: Duration) -> Fault {
    let (file, deadline) = (&program.file_name, spell(deadline));
    let message = format!("{file} took more than {deadline} in one move, and missed that turn. Do less work at once");
    Fault { kind: FaultKind::Timeout, message }
}

pub(crate) fn rebuilt_differently(program: &Program) -> Fault {
    after_rebuilding(program, "it answered its earlier turns differently. It plays on from there")
}

pub(crate) fn not_rebuilt(program: &Program) -> Fault {
    after_rebuilding(program, &format!("it failed on turns that it had played before, {RETIRED}"))
}

fn after_rebuilding(program: &Program, what: &str) -> Fault {
    let file = &program.file_name;
    let message = format!(
        "the process of {file} was lost, and when this seat was rebuilt {what}. \
         A bot that reads no clock is rebuilt exactly"
    );
    Fault { kind: FaultKind::Crash, message }
}

fn spell(time: Duration) -> String {
    if time.subsec_millis() == 0 { format!("{} s", time.as_secs()) } else { format!("{} ms", time.as_millis()) }
}

fn wanted(program: &Program, returned: &str) -> String {
    let choices: Vec<String> = program.choices.iter().map(|choice| format!("{choice:?}")).collect();
    let wanted = match choices.split_last() {
        Some((last, others)) => format!("exactly {} or {last}", others.join(", ")),
        None => "an object that holds an `action`".to_owned(),
    };
    let always = if returned == "undefined" { " on every path" } else { "" };
    format!("Return {wanted}{always}")
}

fn thrown_value(file: &str, value: &str) -> String {
    format!("{file} threw {value}. Throw `new Error(...)` instead, to be told the line")
}

fn exception(program: &Program, thrown: &Thrown) -> String {
    let line = line_of(program, thrown);
    let place = line.map(|line| format!(":{line}")).unwrap_or_default();
    let cause = format!("{}{place}: {}: {}", program.file_name, thrown.name, thrown.message);
    let mend = if thrown.name == "SyntaxError" { syntax_mend(program, thrown, line) } else { runtime_mend(thrown) };
    format!("{}. {mend}", cause.trim_end_matches([' ', ':', '.']))
}

/// The innermost line of the bot's own file in the error's stack.
fn line_of(program: &Program, thrown: &Thrown) -> Option<usize> {
    let marker = format!("{}:", program.script_name());
    let mut lines = thrown.stack.lines().filter(|frame| frame.starts_with("    at ")).filter_map(|frame| {
        let after = frame.rsplit_once(&marker)?.1;
        after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    });
    // Which call of a cycle overflows the stack depends on the compiler, and a message must not.
    if thrown.message.contains("call stack size") { lines.skip(1).min() } else { lines.next() }
}

fn runtime_mend(thrown: &Thrown) -> &'static str {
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

fn syntax_mend(program: &Program, thrown: &Thrown, line: Option<usize>) -> &'static str {
    let text = line.and_then(|line| program.source.lines().nth(line.checked_sub(1)?)).unwrap_or_default().trim_start();
    let starts = |words: &[&str]| words.iter().any(|word| text.starts_with(word));
    let said = || thrown.message.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    let says = |words: &[&str]| said().any(|word| words.contains(&word));
    let is_last = line.is_some_and(|line| line >= program.source.trim_end().lines().count());
    let is_typed = [": string", ": number", ": any", ": boolean"].iter().any(|annotation| text.contains(annotation));
    if says(&["declared", "redefinition", "redeclaration"]) {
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

/// Where a Markdown fence is, if that is why the file failed. Bare fences parse, as a call of an empty string.
fn fence_line(program: &Program, thrown: &Thrown) -> Option<usize> {
    let fence = program.source.lines().position(|line| line.trim_start().starts_with("```"))? + 1;
    let before: String = program.source.lines().take(fence).collect();
    let is_in_comment = before.rfind("/*") > before.rfind("*/");
    (!is_in_comment && (thrown.name == "SyntaxError" || thrown.message.contains("not a function"))).then_some(fence)
}

fn missing_export(program: &Program, exported: &str) -> String {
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
