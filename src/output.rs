//! Results go to standard output, and everything else to standard error.

use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use comfy_table::Table;
use tiltyard_game::text;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, format};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);

/// `println!` that does not panic when the output cannot be written.
macro_rules! say {
    () => { $crate::output::write(format_args!("\n")) };
    ($($argument:tt)*) => { $crate::output::write(format_args!("{}\n", format_args!($($argument)*))) };
}

pub fn write(text: fmt::Arguments) {
    let mut stdout = io::stdout().lock();
    match stdout.write_fmt(text).and_then(|()| stdout.flush()) {
        Ok(()) => {}
        // The reader has all that it wanted, but the job still has files to save and an exit code to give.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => READER_HAS_GONE.store(true, Ordering::Relaxed),
        Err(error) => {
            tell(&format!("error: cannot write the output: {error}"));
            std::process::exit(1);
        }
    }
}

/// Whether output now goes nowhere, as after `| head`. A job that only prints can stop then.
pub fn is_unread() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

/// Prints to standard error, with any escape codes in `message` made harmless.
pub fn tell(message: &str) {
    let mut stderr = io::stderr().lock();
    for line in message.lines() {
        // There is nowhere left to report a failure to.
        let _ = writeln!(stderr, "{}", text::printable(line));
    }
}

/// Aligned columns without rules, and without escape codes from the cells.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header);
    table.add_rows(
        rows.into_iter().map(|row| row.iter().map(|cell| text::printable(cell).into_owned()).collect::<Vec<_>>()),
    );
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}

/// Prints what our crates log. `TILTYARD_LOG` takes a filter such as `debug` or `tiltyard_server=debug`.
pub fn show_log_messages() {
    let filter = std::env::var("TILTYARD_LOG").ok().and_then(|filter| filter.parse().ok());
    let filter = filter.unwrap_or_else(|| Targets::new().with_target("tiltyard", Level::INFO));
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).event_format(Plain);
    tracing_subscriber::registry().with(lines).with(filter).init();
}

struct Plain;

impl<S, N> FormatEvent<S, N> for Plain
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut line: format::Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let prefix = match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        };
        let mut message = String::new();
        context.format_fields(format::Writer::new(&mut message), event)?;
        writeln!(line, "{prefix}{}", text::printable(&message))
    }
}
