//! Ends all that a program has started, even if Tiltyard itself is killed.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Lists the processes whose environment matches `$mark`, one id a line.
const FIND_MARKED: &str = if cfg!(target_os = "linux") {
    r#"grep -ls -e "$mark" /proc/[0-9]*/environ | cut -d/ -f3"#
} else {
    r#"ps -AEww -o pid= -o command= | awk "/$mark/ { print \$1 }""#
};

/// A shell that leads the program's process group, and kills it once its own input closes. A child can leave the group,
/// as `timeout` does, so each is also known by a variable that it inherits.
pub(crate) struct Watchdog {
    shell: Child,
    mark: String,
}

impl Watchdog {
    pub(crate) fn start() -> io::Result<Self> {
        let id = getrandom::u64().map_err(io::Error::other)?;
        // The brackets keep the search from finding itself. It is repeated for children born during the last one.
        let script = format!(
            "trap '' HUP INT TERM; PATH=/usr/bin:/bin:$PATH; mark='[T]ILTYARD_PROGRAM_{id}='; read -r _
             for _ in 1 2 3 4 5; do found=$({FIND_MARKED}); [ -n \"$found\" ] || break; kill -s KILL $found; done
             kill -s KILL 0"
        );
        let mut shell = super::process::shell(&script);
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { shell: shell.spawn()?, mark: format!("TILTYARD_PROGRAM_{id}") })
    }

    pub(crate) fn watch(&self, program: &mut Command) {
        program.env(&self.mark, "1").process_group(self.shell.id().cast_signed());
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // A program may have stopped its whole group, and the shell with it.
        let _ =
            rustix::process::kill_process(rustix::process::Pid::from_child(&self.shell), rustix::process::Signal::CONT);
        // This closes its input first.
        let _ = self.shell.wait();
    }
}
