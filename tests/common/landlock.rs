//! A system that cannot confine anything.

/// Has this thread, and whatever it starts, find a kernel without Landlock.
pub fn hide_landlock() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    let (calls, missing) =
        ([(libc::SYS_landlock_create_ruleset, Vec::new())], SeccompAction::Errno(libc::ENOSYS as u32));
    let filter =
        SeccompFilter::new(calls.into(), SeccompAction::Allow, missing, std::env::consts::ARCH.try_into().unwrap());
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}
