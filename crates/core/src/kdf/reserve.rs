//! Memory set aside for code that cannot handle running out of it.
//!
//! The scrypt crate takes its memory with `vec![0; size]`, which aborts the process on failure. A
//! trial allocation would not do, since another thread can take the memory before the real one.
//! So the blocks are got first, fallibly, and wait here until the allocator's `alloc_zeroed`
//! claims them. Threads may get each other's blocks: each claims the sizes that it put in.

extern crate alloc;

use crate::frame::Failure;
use alloc::vec::Vec;
use core::alloc::Layout;
use core::mem::ManuallyDrop;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use spin::mutex::SpinMutex;

static SPARE: SpinMutex<Vec<Vec<u8>>> = SpinMutex::new(Vec::new());

/// Whether the global allocator calls `claim`. That of a test program does not.
static IS_CLAIMED: AtomicBool = AtomicBool::new(false);

/// An empty vector with room for exactly `size` bytes.
pub(super) fn block(size: usize) -> Result<Vec<u8>, Failure> {
    let mut block = Vec::new();
    block.try_reserve_exact(size).or(Err(Failure::OutOfMemory))?;
    Ok(block)
}

/// Runs `work`, which must allocate zeroed bytes once for each of `sizes`, if they can be had.
pub(super) fn with<T>(sizes: [usize; 3], work: impl FnOnce() -> T) -> Result<T, Failure> {
    let blocks = [block(sizes[0])?, block(sizes[1])?, block(sizes[2])?];
    let mut spare = SPARE.lock();
    spare.try_reserve(blocks.len()).or(Err(Failure::OutOfMemory))?;
    spare.extend(blocks);
    drop(spare);

    let result = work();
    if !IS_CLAIMED.load(Relaxed) {
        drop(sizes.map(take));
    }
    Ok(result)
}

/// For the global allocator: a block with this layout, just as its `alloc` gave it.
pub fn claim(layout: Layout) -> Option<*mut u8> {
    IS_CLAIMED.store(true, Relaxed);
    let block = if layout.align() == 1 { take(layout.size()) } else { None };
    block.map(|block| ManuallyDrop::new(block).as_mut_ptr())
}

fn take(size: usize) -> Option<Vec<u8>> {
    let mut spare = SPARE.lock();
    let index = spare.iter().position(|block| block.capacity() == size)?;
    let block = spare.swap_remove(index);
    // The host may unload the addon, and the list must not outlive it.
    if spare.is_empty() {
        *spare = Vec::new();
    }
    Some(block)
}
