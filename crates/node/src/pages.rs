//! Long memory, in the system's pages.

use core::ptr::slice_from_raw_parts_mut;
use fleetcipher_core::kdf::Line;

/// The working memory of a derivation. The core wipes it, a piece at a time, so it does not come
/// from the allocator, which would do that again.
pub struct Pages {
    block: *mut u8,
    bytes: usize,
    pub lines: *mut [Line],
}

/// On x86-64, and on Arm with 4 KiB pages.
const HUGE_PAGE: usize = 2 << 20;

/// From this length on glibc gives a block a mapping of its own, so that advice ends with the block.
const OWN_MAPPING: usize = 32 << 20;

/// For a block of the host's that is about to be filled. Small pages make that four times slower.
pub fn prefer_huge(start: *mut u8, length: usize) {
    if length >= OWN_MAPPING {
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        system::advise_huge(
            start.wrapping_add(skipped),
            (length - skipped) / HUGE_PAGE * HUGE_PAGE,
        );
    }
}

impl Pages {
    /// Zeroed memory for `count` lines, if the system has it.
    pub fn new(count: usize) -> Option<Self> {
        let needed = count.checked_mul(size_of::<Line>())?;
        let align = if needed >= HUGE_PAGE { HUGE_PAGE } else { align_of::<Line>() };
        // A 32-bit system may map more than a slice can span.
        let bytes = needed.checked_add(align).filter(|&bytes| isize::try_from(bytes).is_ok())?;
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
#[cfg(any(target_os = "linux", target_os = "android"))]
mod system {
    use crate::runtime::linux::{MAP_FAILED, madvise, mmap, munmap};

    const PROT_READ_WRITE: i32 = 3;
    const MAP_PRIVATE_ANONYMOUS: i32 = 0x22;
    const MADV_DONTNEED: i32 = 4;
    const MADV_HUGEPAGE: i32 = 14;

    pub fn map(size: usize) -> Option<*mut u8> {
        // SAFETY: the system chooses an unused address.
        let block = unsafe {
            mmap(core::ptr::null_mut(), size, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0)
        };
        if block == MAP_FAILED {
            return None;
        }
        if size >= super::HUGE_PAGE {
            advise_huge(block.cast(), size);
        }
        Some(block.cast())
    }

    pub fn advise_huge(start: *mut u8, size: usize) {
        // SAFETY: the advice changes no content, and is refused for an address that is not mapped.
        unsafe { madvise(start.cast(), size, MADV_HUGEPAGE) };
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

#[cfg(not(any(target_os = "linux", target_os = "android")))]
mod system {
    use crate::heap::system::{free, zeroed};

    pub fn map(size: usize) -> Option<*mut u8> {
        Some(zeroed(size)).filter(|block| !block.is_null())
    }

    pub fn advise_huge(_start: *mut u8, _size: usize) {}

    pub unsafe fn discard(_block: *mut u8, _size: usize) {}

    /// # Safety
    ///
    /// The block must be from `map`, and is not to be used again.
    pub unsafe fn unmap(block: *mut u8, _size: usize) {
        // SAFETY: the caller's promise.
        unsafe { free(block) }
    }
}
