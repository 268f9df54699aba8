//! Confines a child between `fork` and `exec`, so that none of the engine's code ever runs free.
#![allow(unsafe_code)]

use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Arc;
use std::{io, thread};

use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use seccompiler::BpfProgram;

use super::{Guest, files, syscalls};
use crate::MEMORY_CAP;

/// The same everywhere, so that the same recursion fits.
const STACK_BYTES: u64 = 8 << 20;
/// The writable memory of a program. It is more than a bot's, since a runtime such as Java's takes much for itself.
const PROGRAM_BYTES: u64 = 1 << 30;
/// Each open pipe holds memory of the kernel's, which no cap counts.
const OPEN_FILES: u64 = 256;

/// Each part is here only if this kernel has been seen to enforce it.
#[derive(Clone)]
pub(crate) struct Confinement {
    guest: Guest,
    landlock: Option<Arc<OwnedFd>>,
    seccomp: Option<Arc<BpfProgram>>,
}

impl Confinement {
    /// Besides `executable` and its libraries, the guest may read `readable` and list `listable`, with all beneath them.
    pub fn new(guest: Guest, executable: &Path, readable: &[PathBuf], listable: &[PathBuf]) -> Self {
        let ruleset = files::ruleset(executable, readable, listable);
        Self {
            guest,
            landlock: ruleset.filter(|ruleset| works(|| restrict_files(ruleset))).map(Arc::new),
            seccomp: syscalls::filter(guest).filter(|filter| works(|| restrict_syscalls(filter))).map(Arc::new),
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
        match self.guest {
            Guest::JavaScript => die_with(parent)?,
            Guest::Python => {
                die_with(parent)?;
                // Pages that are filled and then made read-only leave the cap on writable memory, but not this one.
                limit(Resource::As, 2 * MEMORY_CAP)?;
                limit(Resource::Nofile, OPEN_FILES)?;
                // Python hashes most objects by address, so the order of a set of them would differ from run to run.
                // SAFETY: the call takes only an integer. Some containers refuse it, which harms nothing else.
                unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
            }
            // Whoever starts a program ends it, since the thread that does so may not last.
            Guest::Program => {
                limit(Resource::Data, PROGRAM_BYTES)?;
                limit(Resource::Nofile, OPEN_FILES)?;
            }
        }
        limit(Resource::Core, 0)?;
        limit(Resource::Stack, STACK_BYTES)?;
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

fn die_with(parent: Pid) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // The parent may have died before the line above could take effect.
    if process::getppid() == Some(parent) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
}

/// Sets a limit of this process to `most`, or to what it has inherited if that is less.
fn limit(resource: Resource, most: u64) -> io::Result<()> {
    let inherited = process::getrlimit(resource).maximum.unwrap_or(most);
    Ok(process::setrlimit(resource, exactly(most.min(inherited)))?)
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
