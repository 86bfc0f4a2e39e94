//! The working memory of a derivation. The core wipes it, a piece at a time, so it does not come
//! from the allocator, which would do that again.

use core::ptr::slice_from_raw_parts_mut;
use fleetcipher_core::kdf::Line;

pub struct Pages {
    block: *mut u8,
    bytes: usize,
    pub lines: *mut [Line],
}

/// On x86-64, and on Arm with 4 KiB pages.
const HUGE_PAGE: usize = 2 << 20;

impl Pages {
    /// Zeroed memory for `count` lines, if the system has it.
    pub fn new(count: usize) -> Option<Self> {
        let needed = count.checked_mul(size_of::<Line>())?;
        let align = if needed >= HUGE_PAGE { HUGE_PAGE } else { align_of::<Line>() };
        let bytes = needed.checked_add(align)?;
        let block = system::map(bytes)?;
        let start = block.map_addr(|address| address.next_multiple_of(align));
        Some(Self { block, bytes, lines: slice_from_raw_parts_mut(start.cast(), count) })
    }

    /// Lets the system take back what it can now, so that freeing is quick.
    ///
    /// # Safety
    ///
    /// The memory must hold only zeros, and stay so.
    pub unsafe fn discard(&self) {
        // SAFETY: the block is from `map`, and the caller promises the rest.
        unsafe { system::discard(self.block, self.bytes) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the block is from `map`, with this size.
        unsafe { system::unmap(self.block, self.bytes) }
    }
}

/// Linux gives huge pages on request. Without them, page faults and misses in the TLB take longer
/// than Argon2's arithmetic.
#[cfg(target_os = "linux")]
mod system {
    use core::ffi::c_void;

    const PROT_READ_WRITE: i32 = 3;
    const MAP_PRIVATE_ANONYMOUS: i32 = 0x22;
    const MAP_FAILED: usize = usize::MAX;
    const MADV_DONTNEED: i32 = 4;
    const MADV_HUGEPAGE: i32 = 14;

    unsafe extern "C" {
        fn mmap(
            at: *mut c_void,
            size: usize,
            prot: i32,
            flags: i32,
            fd: i32,
            offset: i64,
        ) -> *mut c_void;
        fn madvise(block: *mut c_void, size: usize, advice: i32) -> i32;
        fn munmap(block: *mut c_void, size: usize) -> i32;
    }

    pub fn map(size: usize) -> Option<*mut u8> {
        // SAFETY: the system chooses an unused address, and the advice changes no content.
        unsafe {
            let block =
                mmap(core::ptr::null_mut(), size, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
            if block.addr() == MAP_FAILED {
                return None;
            }
            if size >= super::HUGE_PAGE {
                madvise(block, size, MADV_HUGEPAGE);
            }
            Some(block.cast())
        }
    }

    /// # Safety
    ///
    /// The block must be from `map`. It reads as zeros afterwards.
    pub unsafe fn discard(block: *mut u8, size: usize) {
        // SAFETY: the caller's promise.
        unsafe { madvise(block.cast(), size, MADV_DONTNEED) };
    }

    /// # Safety
    ///
    /// The block must be from `map`, and is not to be used again.
    pub unsafe fn unmap(block: *mut u8, size: usize) {
        // SAFETY: the caller's promise.
        unsafe { munmap(block.cast(), size) };
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use crate::heap::system::{free, zeroed};

    pub fn map(size: usize) -> Option<*mut u8> {
        Some(zeroed(size)).filter(|block| !block.is_null())
    }

    pub unsafe fn discard(_block: *mut u8, _size: usize) {}

    /// # Safety
    ///
    /// The block must be from `map`, and is not to be used again.
    pub unsafe fn unmap(block: *mut u8, _size: usize) {
        // SAFETY: the caller's promise.
        unsafe { free(block) }
    }
}
