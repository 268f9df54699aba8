//! What the operating system does to hold a child in. A JavaScript context is not a security boundary; this is.

#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod syscalls;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", allow(dead_code, reason = "built here only to keep it compiling"))]
mod unconfined;

#[cfg(target_os = "linux")]
pub(crate) use linux::{Confinement, cap_memory};
#[cfg(not(target_os = "linux"))]
pub(crate) use unconfined::{Confinement, cap_memory};

/// What a confined process runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guest {
    JavaScript,
    /// A bot that makes system calls itself, so it gets no threads, whose time would not be charged.
    Python,
    /// A program in any language.
    Program,
}
