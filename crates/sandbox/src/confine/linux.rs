//! Confines a child between `fork` and `exec`, so that none of the engine's code ever runs free.
#![allow(unsafe_code)]

use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::Arc;
use std::{io, thread};

use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use seccompiler::BpfProgram;

use super::{files, syscalls};

/// The same everywhere, so that the same recursion fits.
const STACK_BYTES: u64 = 8 << 20;

/// Each part is here only if this kernel has been seen to enforce it.
#[derive(Clone)]
pub(crate) struct Confinement {
    landlock: Option<Arc<OwnedFd>>,
    seccomp: Option<Arc<BpfProgram>>,
}

impl Confinement {
    pub fn new(executable: &Path) -> Self {
        Self {
            landlock: files::ruleset(executable).filter(|ruleset| works(|| restrict_files(ruleset))).map(Arc::new),
            seccomp: syscalls::filter().filter(|filter| works(|| restrict_syscalls(filter))).map(Arc::new),
        }
    }

    pub fn apply_to(&self, command: &mut Command) {
        let (confinement, parent) = (self.clone(), process::getpid());
        // SAFETY: `enter` only makes system calls. It takes no lock and allocates nothing.
        unsafe { command.pre_exec(move || confinement.enter(parent)) };
    }

    /// What is missing, if anything is.
    pub fn shortfall(&self) -> Option<&'static str> {
        match (&self.landlock, &self.seccomp) {
            (Some(_), Some(_)) => None,
            (None, Some(_)) => Some(
                "this system has no Landlock, so bots are only partly confined: \
                 one that escapes its JavaScript context can read your files",
            ),
            (Some(_), None) => Some(
                "this system has no seccomp, so bots are only partly confined: \
                 one that escapes its JavaScript context can start processes and use the network",
            ),
            (None, None) => Some(
                "this system has neither Landlock nor seccomp, so bots are unconfined: \
                 one that escapes its JavaScript context can do whatever you can",
            ),
        }
    }

    fn enter(&self, parent: Pid) -> io::Result<()> {
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if process::getppid() != Some(parent) {
            // The parent died before the line above could take effect.
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        process::setrlimit(Resource::Core, exactly(0))?;
        let most_stack = process::getrlimit(Resource::Stack).maximum.unwrap_or(STACK_BYTES);
        process::setrlimit(Resource::Stack, exactly(most_stack.min(STACK_BYTES)))?;
        // Descriptors that this program inherited stay behind. A kernel too old for this has no Landlock either.
        // SAFETY: the call takes only integers, and closes nothing until `exec`.
        unsafe { libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, libc::CLOSE_RANGE_CLOEXEC) };
        self.landlock.as_deref().map_or(Ok(()), restrict_files)?;
        self.seccomp.as_deref().map_or(Ok(()), restrict_syscalls)
    }
}

/// Limits the child's writable memory, typed arrays included. The filter keeps it from raising the limit again.
pub(crate) fn cap_memory(child: &Child, bytes: u64) -> io::Result<()> {
    let inherited = process::getrlimit(Resource::Data).maximum.unwrap_or(bytes);
    process::prlimit(Some(Pid::from_child(child)), Resource::Data, exactly(bytes.min(inherited)))?;
    Ok(())
}

fn exactly(limit: u64) -> Rlimit {
    Rlimit { current: Some(limit), maximum: Some(limit) }
}

/// Tries a restriction on a thread that then ends. Both kinds bind only the thread that asks for them.
fn works(restrict: impl FnOnce() -> io::Result<()> + Send) -> bool {
    thread::scope(|scope| scope.spawn(restrict).join().is_ok_and(|restricted| restricted.is_ok()))
}

fn restrict_files(ruleset: &OwnedFd) -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: the call takes only an open descriptor and flags.
    let status = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn restrict_syscalls(filter: &BpfProgram) -> io::Result<()> {
    seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
}
