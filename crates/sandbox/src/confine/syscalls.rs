//! The seccomp filter: a list of what a child may ask of the kernel.
//!
//! Anything else fails with `ENOSYS`, so that C libraries and libuv fall back from `clone3` and `io_uring` as they do
//! on an old kernel. There is no network, and there are no new processes, no signals to others and no changes to files.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use super::Guest;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory.
    SYS_brk, SYS_madvise, SYS_mprotect, SYS_mremap, SYS_munmap, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Descriptors that it has already, and libuv's loop.
    SYS_close, SYS_dup, SYS_dup3, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_fstat, SYS_lseek,
    SYS_pipe2, SYS_ppoll, SYS_pread64, SYS_read, SYS_readv, SYS_write, SYS_writev,
    // Starting the engine. Landlock decides what can be executed, and whatever is stays under this filter.
    SYS_execve, SYS_faccessat, SYS_getcwd, SYS_newfstatat, SYS_readlinkat, SYS_statx,
    // Its own threads and signal handlers.
    SYS_exit, SYS_exit_group, SYS_futex, SYS_membarrier, SYS_restart_syscall, SYS_rseq, SYS_rt_sigaction,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sched_yield, SYS_set_robust_list, SYS_set_tid_address, SYS_sigaltstack,
    // Clocks, and facts about itself.
    SYS_capget, SYS_clock_getres, SYS_clock_gettime, SYS_clock_nanosleep, SYS_getegid, SYS_geteuid, SYS_getgid,
    SYS_getpid, SYS_getppid, SYS_getrandom, SYS_getrusage, SYS_gettid, SYS_gettimeofday, SYS_getuid, SYS_nanosleep,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sysinfo, SYS_uname,
];

/// Older spellings of the same calls.
#[cfg(target_arch = "x86_64")]
const ALLOWED_HERE: &[c_long] =
    &[SYS_access, SYS_arch_prctl, SYS_dup2, SYS_epoll_wait, SYS_lstat, SYS_poll, SYS_readlink, SYS_stat, SYS_time];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_HERE: &[c_long] = &[];

/// Other runtimes list the folders that they import from, and sleep and wait in other ways.
#[rustfmt::skip]
const ALLOWED_BEYOND_JAVASCRIPT: &[c_long] = &[
    SYS_chdir, SYS_fchdir, SYS_getdents64, SYS_getpgid, SYS_mincore, SYS_pselect6, SYS_rt_sigsuspend, SYS_times,
    #[cfg(target_arch = "x86_64")] SYS_getpgrp,
    #[cfg(target_arch = "x86_64")] SYS_select,
];

/// Java and many event loops talk to themselves over a pair of stream sockets, which can reach nothing else.
const ALLOWED_ON_A_SOCKET_PAIR: &[c_long] = &[SYS_getsockname, SYS_getsockopt, SYS_recvfrom, SYS_sendto];
/// The bits of a socket's type that are not flags.
const SOCKET_TYPE: c_int = 0xf;

/// `None` on an architecture that has no filter.
pub(super) fn filter(guest: Guest) -> Option<BpfProgram> {
    let masked = |index, mask: c_int, value: c_int| rule(index, Dword, MaskedEq(mask as u64), value as u64);
    let one_of = |index, values: &[u64]| values.iter().map(|&value| rule(index, Dword, Eq, value)).collect();
    let read_only = O_ACCMODE | O_CREAT | O_TRUNC;
    let fcntls = [F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC].map(|command| command as u64);
    #[allow(clippy::unnecessary_cast, reason = "their type differs between C libraries")]
    let ioctls = [FIONBIO, FIONREAD, FIOCLEX, TCGETS].map(|request| request as u64);
    // Shared memory, and a mapping that grows down, would not count towards the memory cap. Files are read-only.
    let [private, of_a_file] = [MAP_SHARED, MAP_ANONYMOUS].map(|kind| masked(3, kind | MAP_GROWSDOWN, 0));
    let limited: [(c_long, Option<Vec<SeccompRule>>); _] = [
        (SYS_openat, masked(2, read_only, O_RDONLY).map(|rule| vec![rule])),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, masked(1, read_only, O_RDONLY).map(|rule| vec![rule])),
        (SYS_mmap, [Some(private), (guest == Guest::Program).then_some(of_a_file)].into_iter().flatten().collect()),
        // It may read its limits, but not set them.
        (SYS_prlimit64, rule(2, Qword, Eq, 0).map(|rule| vec![rule])),
        (SYS_fcntl, one_of(1, &fcntls)),
        (SYS_ioctl, one_of(1, &ioctls)),
    ];
    let threads = (SYS_clone, masked(0, CLONE_THREAD, CLONE_THREAD).map(|rule| vec![rule]));
    let limited = limited.into_iter().chain((guest != Guest::Python).then_some(threads));
    let socket_pair = (SYS_socketpair, masked(1, SOCKET_TYPE, SOCK_STREAM).map(|rule| vec![rule]));
    let limited = limited.chain((guest == Guest::Program).then_some(socket_pair));
    let more: &[&[c_long]] = match guest {
        Guest::JavaScript => &[],
        Guest::Python => &[ALLOWED_BEYOND_JAVASCRIPT],
        Guest::Program => &[ALLOWED_BEYOND_JAVASCRIPT, ALLOWED_ON_A_SOCKET_PAIR],
    };
    let free =
        ALLOWED.iter().chain(ALLOWED_HERE).chain(more.iter().copied().flatten()).map(|&call| (call, Some(Vec::new())));
    #[allow(clippy::useless_conversion, reason = "`c_long` is narrower on some architectures")]
    let rules =
        free.chain(limited).map(|(call, rules)| Some((call.into(), rules?))).collect::<Option<BTreeMap<_, _>>>()?;
    let architecture = std::env::consts::ARCH.try_into().ok()?;
    let refuse = SeccompAction::Errno(ENOSYS as u32);
    SeccompFilter::new(rules, refuse, SeccompAction::Allow, architecture).ok()?.try_into().ok()
}

/// Allows a call whose argument at `index` passes one test.
fn rule(
    index: u8,
    width: seccompiler::SeccompCmpArgLen,
    test: seccompiler::SeccompCmpOp,
    value: u64,
) -> Option<SeccompRule> {
    SeccompRule::new(vec![SeccompCondition::new(index, width, test, value).ok()?]).ok()
}
