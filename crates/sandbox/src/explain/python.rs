//! The mends for a Python bot's errors.

use crate::Program;
use crate::reply::Thrown;

pub(super) const DEFINITION: &str = "`def move(state): ...`";

pub(super) fn mend(program: &Program, Thrown { name, message, .. }: &Thrown) -> &'static str {
    let is_syntax = ["SyntaxError", "IndentationError", "TabError"].contains(&name.as_str());
    match name.as_str() {
        _ if program.source.contains('\0') => {
            "The file is not text, or is UTF-16 without a byte-order mark: save it as UTF-8"
        }
        _ if is_syntax && program.source.contains("module.exports") => {
            "This looks like JavaScript: end the file's name in `.js`, or give `javascript` as its language"
        }
        _ if is_syntax => "Mend the syntax there",
        "ImportError" | "ModuleNotFoundError" => {
            "A bot is one file, and has only the standard library. For more, make it a program with a player file"
        }
        "PermissionError" | "FileNotFoundError" => "Bots have no files: put what it needs in its source",
        "OSError" | "gaierror" | "URLError" => "Bots have no network, start no processes and write no files",
        "RuntimeError" if message.contains("thread") => "Bots have no threads: do the work inside `move`",
        "EOFError" => "A bot reads no input: use the argument of `move`",
        "RecursionError" => "Give the recursion an end, or turn it into a loop",
        "AttributeError" if message.starts_with("'dict'") => "The state is made of dicts: write `state[\"name\"]`",
        "TypeError" | "AttributeError" if message.contains("NoneType") => {
            "Check that the value is there before using it"
        }
        "NameError" => "Define that name, or mend its spelling",
        _ => "Mend that line, or catch the error",
    }
}

pub(super) fn missing_move(program: &Program, found: &str) -> String {
    let file = &program.file_name;
    if found != "None" {
        format!("{file} sets `move` to {found}, which is not a function. Write {DEFINITION}")
    } else if program.source.contains("stdin") {
        format!(
            "{file} defines no `move`. Write {DEFINITION}, or if it is a program, name it as \"exec:python3 {file}\""
        )
    } else {
        format!("{file} defines no `move` at its top level. Write {DEFINITION}")
    }
}
