//! Holds a QuickJS child to the memory cap, and fails as V8 does.
//!
//! QuickJS would throw on any failed allocation, which leaves a bot running in a heap too full to report from. Here only
//! the zeroed block behind a typed array can fail and throw. Anything else ends the process.
//!
//! Blocks come from the C library. The binary's own allocator reserves a gigabyte at its start, inside which the meter
//! would see no growth.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{process, ptr};

#[cfg(target_os = "macos")]
use libc::malloc_size as malloc_usable_size;
#[cfg(not(target_os = "macos"))]
use libc::malloc_usable_size;
use rquickjs::allocator::Allocator;

use crate::MEMORY_CAP;

/// Zeroed blocks of this size are typed arrays, not the engine's own tables.
const BUFFER_BYTES: usize = 64 << 10;

/// The bytes held by all of this process's seats, which run on one thread.
static HELD: AtomicUsize = AtomicUsize::new(0);

pub(super) struct Capped;

fn fits(bytes: usize) -> bool {
    HELD.load(Relaxed).saturating_add(bytes) as u64 <= MEMORY_CAP
}

fn out_of_memory() -> ! {
    eprintln!("out of memory");
    process::exit(1)
}

/// # Safety
/// `block` must be what the C library has just given.
unsafe fn hold(block: *mut c_void) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    // SAFETY: the caller's promise.
    HELD.store(HELD.load(Relaxed) + unsafe { malloc_usable_size(block) }, Relaxed);
    block.cast()
}

/// # Safety
/// `block` must be null, or a live block of the C library's.
unsafe fn release(block: *mut u8) -> *mut c_void {
    // SAFETY: the caller's promise. The size of null is 0.
    HELD.store(HELD.load(Relaxed) - unsafe { malloc_usable_size(block.cast()) }, Relaxed);
    block.cast()
}

// SAFETY: every block comes from the C library and goes back to it unchanged.
unsafe impl Allocator for Capped {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        // SAFETY: `malloc` takes any size.
        if fits(size) { unsafe { hold(libc::malloc(size.max(1))) } } else { out_of_memory() }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        match count.saturating_mul(size) {
            0 => ptr::null_mut(),
            // SAFETY: `calloc` takes any sizes.
            bytes if fits(bytes) => unsafe { hold(libc::calloc(count, size)) },
            BUFFER_BYTES.. => ptr::null_mut(),
            _ => out_of_memory(),
        }
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: QuickJS frees only what this allocator gave it.
        unsafe { libc::free(release(block)) }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: QuickJS resizes only what this allocator gave it.
        unsafe {
            let block = release(block);
            if fits(size) { hold(libc::realloc(block, size.max(1))) } else { out_of_memory() }
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: QuickJS asks only about what this allocator gave it.
        unsafe { malloc_usable_size(block.cast()) }
    }
}
