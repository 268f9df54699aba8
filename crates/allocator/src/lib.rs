//! Every allocation runs code of the crate that names the allocator, and the command line's own is not optimised.

/// The system's allocator takes a sixth of a busy server's time. The sandbox's QuickJS does not use this one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
