//! Holds a QuickJS child to the memory cap, and fails as V8 does.
//!
//! QuickJS would throw on any failed allocation, which leaves a bot running in a heap too full to report from. Here only
//! the zeroed block behind a typed array can fail and throw. Anything else ends the process.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{process, ptr};

use rquickjs::allocator::{Allocator, RustAllocator};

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

/// Counts a block that `RustAllocator` has just given.
fn hold(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    // SAFETY: the block is `RustAllocator`'s, and is not null.
    HELD.store(HELD.load(Relaxed) + unsafe { RustAllocator::usable_size(block) }, Relaxed);
    block
}

/// # Safety
/// `block` must be null, or a live block of `RustAllocator`'s.
unsafe fn release(block: *mut u8) {
    if !block.is_null() {
        // SAFETY: the caller's promise.
        HELD.store(HELD.load(Relaxed) - unsafe { RustAllocator::usable_size(block) }, Relaxed);
    }
}

// SAFETY: every block comes from `RustAllocator` and goes back to it unchanged.
unsafe impl Allocator for Capped {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        if fits(size) { hold(RustAllocator.alloc(size)) } else { out_of_memory() }
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        match count.saturating_mul(size) {
            0 => ptr::null_mut(),
            bytes if fits(bytes) => hold(RustAllocator.calloc(count, size)),
            BUFFER_BYTES.. => ptr::null_mut(),
            _ => out_of_memory(),
        }
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: QuickJS frees only what this allocator gave it.
        unsafe {
            release(block);
            RustAllocator.dealloc(block);
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: QuickJS resizes only what this allocator gave it.
        unsafe {
            release(block);
            if fits(size) { hold(RustAllocator.realloc(block, size)) } else { out_of_memory() }
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: QuickJS asks only about what this allocator gave it.
        unsafe { RustAllocator::usable_size(block) }
    }
}
