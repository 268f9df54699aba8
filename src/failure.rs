//! Exit codes: 0 when the job ran, 1 when it or a check failed, and 2 for a wrong call.

use std::fmt::Display;
use std::process::ExitCode;

use crate::output;

pub const WRONG_CALL_CODE: u8 = 2;
/// What shells report for a program that Ctrl-C ended.
pub const INTERRUPTED_CODE: i32 = 130;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

#[derive(Debug, thiserror::Error)]
#[error("the failure has been reported")]
struct Reported;

/// An error in the arguments.
pub fn wrong_call(message: impl Display) -> anyhow::Error {
    WrongCall(message.to_string()).into()
}

/// The ending of a command that has already said whatever went wrong.
pub fn fail_if(failed: bool) -> anyhow::Result<()> {
    if failed { Err(Reported.into()) } else { Ok(()) }
}

pub fn exit_code(ending: anyhow::Result<()>) -> ExitCode {
    let Err(error) = ending else { return ExitCode::SUCCESS };
    if !error.is::<Reported>() {
        output::tell(&format!("error: {error:#}"));
    }
    ExitCode::from(if error.is::<WrongCall>() { WRONG_CALL_CODE } else { 1 })
}
