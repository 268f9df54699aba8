//! Keeps a static build from loading the system's plug-ins for looking up names.
#![allow(unsafe_code)]

/// Has glibc find hosts and users by the means that are built into it. A plug-in that `/etc/nsswitch.conf` names, such
/// as `mdns4_minimal`, brings the system's own glibc with it, and a static program aborts if that is another version.
///
/// It must be called before any thread has started, and does nothing unless glibc is linked statically.
pub fn use_built_in_name_service() {
    #[cfg(all(target_os = "linux", target_env = "gnu", target_feature = "crt-static"))]
    for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const libc::c_char, services: *const libc::c_char) -> libc::c_int;
        }
        // SAFETY: both are C strings that last for ever, and no other thread is looking a name up.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}
