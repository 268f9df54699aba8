//! Puts a fault into words: its cause, its place, and its mend where one is known.

mod javascript;
mod python;

use std::time::Duration;

use crate::process::{SLEEP_LIMIT, Trouble};
use crate::reply::{Outcome, Thrown};
use crate::{Fault, FaultKind, Language, MEMORY_CAP, Program};

const RETIRED: &str = "so the seat sits out the rest of the game";

pub(crate) fn failed_load(program: &Program, outcome: &Outcome) -> Fault {
    let (file, language) = (&program.file_name, program.language());
    let shape = if language == Language::Python { python::DEFINITION } else { javascript::EXPORT };
    let message = match outcome {
        _ if program.source.trim().is_empty() => format!("{file} is empty. Write the bot in it, as {shape}"),
        Outcome::Thrown(thrown) => match fence_line(program, thrown) {
            Some(line) => format!(
                "{file}:{line}: this is Markdown, not {}. \
                 Keep only the code between the fences, or let `tiltyard bot add` do that",
                language.title()
            ),
            None => exception(program, thrown),
        },
        Outcome::ThrownValue(value) => thrown_value(file, value),
        Outcome::Exported(found) if language == Language::Python => python::missing_move(program, found),
        Outcome::Exported(exported) => javascript::missing_export(program, exported),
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
            let pending = if program.language() == Language::Python { "a coroutine" } else { "a promise" };
            (FaultKind::Invalid, format!("{file} returned {pending}. Return the move itself, without `async`"))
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
        Trouble::Crashed | Trouble::Killed if program.language() == Language::Python => (
            FaultKind::Crash,
            "ended or crashed Python".to_owned(),
            "Look for a call of `os._exit`, or a recursion limit that is too high",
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

pub(crate) fn exited(program: &Program, exit: &Thrown, is_loading: bool) -> Fault {
    let kind = if is_loading { FaultKind::Load } else { FaultKind::Crash };
    let place = place(program, line_of(program, exit));
    Fault { kind, message: format!("{place}: the bot exited, {RETIRED}. Return from `move` instead") }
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
        None if program.language() == Language::Python => "a dict that holds an `action`".to_owned(),
        None => "an object that holds an `action`".to_owned(),
    };
    let always = if ["undefined", "None"].contains(&returned) { " on every path" } else { "" };
    format!("Return {wanted}{always}")
}

fn thrown_value(file: &str, value: &str) -> String {
    format!("{file} threw {value}. Throw `new Error(...)` instead, to be told the line")
}

fn exception(program: &Program, thrown: &Thrown) -> String {
    let line = line_of(program, thrown);
    let cause = format!("{}: {}: {}", place(program, line), thrown.name, thrown.message);
    let mend = match program.language() {
        Language::Python => python::mend(program, thrown),
        Language::JavaScript if thrown.name == "SyntaxError" => javascript::syntax_mend(program, thrown, line),
        Language::JavaScript => javascript::runtime_mend(thrown),
    };
    format!("{}. {mend}", cause.trim_end_matches([' ', ':', '.']))
}

fn place(program: &Program, line: Option<usize>) -> String {
    line.map_or_else(|| program.file_name.clone(), |line| format!("{}:{line}", program.file_name))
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

/// Where a Markdown fence is, if that is why the file failed. Bare fences parse, as a call of an empty string.
fn fence_line(program: &Program, thrown: &Thrown) -> Option<usize> {
    let fence = program.source.lines().position(|line| line.trim_start().starts_with("```"))? + 1;
    let before: String = program.source.lines().take(fence).collect();
    let is_in_comment = before.rfind("/*") > before.rfind("*/");
    (!is_in_comment && (thrown.name == "SyntaxError" || thrown.message.contains("not a function"))).then_some(fence)
}
