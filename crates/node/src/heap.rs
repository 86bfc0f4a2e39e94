//! The allocator of the addon: the system's, with every block wiped before it is freed.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{NonNull, null_mut};
use fleetcipher_core::frame::Failure;

/// As `Box::new`, but running out of memory does not end the process.
pub fn try_box<T>(value: T) -> Option<Box<T>> {
    const { assert!(size_of::<T>() > 0) };
    // SAFETY: the layout is `T`'s and not empty, and the box is filled before it is made.
    unsafe {
        let place = NonNull::new(alloc::alloc::alloc(Layout::new::<T>()).cast::<T>())?;
        place.write(value);
        Some(Box::from_raw(place.as_ptr()))
    }
}

/// The same for a vector of zeros.
pub fn try_zeros<T: Clone + Default>(length: usize) -> Result<Vec<T>, Failure> {
    let mut zeros = Vec::new();
    zeros.try_reserve_exact(length).or(Err(Failure::OutOfMemory))?;
    zeros.resize(length, T::default());
    Ok(zeros)
}

#[global_allocator]
static HEAP: Heap = Heap;

struct Heap;

/// What the system's blocks are aligned to.
const SYSTEM_ALIGN: usize = 2 * size_of::<usize>();

// SAFETY: each block is the system's, or an aligned part of one that holds its layout.
unsafe impl GlobalAlloc for Heap {
    /// Every block starts as zeros, which costs nothing for the large ones.
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= SYSTEM_ALIGN {
            return system::zeroed(layout.size());
        }
        let whole = system::zeroed(layout.size() + layout.align());
        if whole.is_null() {
            return null_mut();
        }
        // SAFETY: this skips from `SYSTEM_ALIGN` to `align` bytes, so the layout still fits, and
        // there is room before it for the address to free.
        unsafe {
            let block = whole.add(layout.align() - whole.addr() % layout.align());
            block.cast::<*mut u8>().sub(1).write(whole);
            block
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        unsafe { self.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `block` came from `alloc` with this layout. The assembly is only a comment.
        unsafe {
            block.write_bytes(0, layout.size());
            // The optimiser drops writes to memory that is about to be freed, unless it is read.
            core::arch::asm!("/* {} */", in(reg) block, options(nostack, preserves_flags));
            let is_whole = layout.align() <= SYSTEM_ALIGN;
            system::free(if is_whole { block } else { block.cast::<*mut u8>().sub(1).read() });
        }
    }
}

#[cfg(not(windows))]
pub mod system {
    unsafe extern "C" {
        safe fn calloc(count: usize, size: usize) -> *mut core::ffi::c_void;
        #[link_name = "free"]
        fn c_free(block: *mut core::ffi::c_void);
    }

    /// Some systems align a block no further than its size.
    pub fn zeroed(size: usize) -> *mut u8 {
        calloc(1, size.max(super::SYSTEM_ALIGN)).cast()
    }

    /// # Safety
    ///
    /// `block` must be from `zeroed`, and is not to be used again.
    pub unsafe fn free(block: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { c_free(block.cast()) }
    }
}

#[cfg(windows)]
pub mod system {
    use core::ffi::c_void;

    const HEAP_ZERO_MEMORY: u32 = 8;

    #[link(name = "kernel32", kind = "raw-dylib")]
    unsafe extern "system" {
        safe fn GetProcessHeap() -> *mut c_void;
        fn HeapAlloc(heap: *mut c_void, flags: u32, size: usize) -> *mut u8;
        fn HeapFree(heap: *mut c_void, flags: u32, block: *mut u8) -> i32;
    }

    pub fn zeroed(size: usize) -> *mut u8 {
        // SAFETY: the process's heap lives as long as the process.
        unsafe { HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size) }
    }

    /// # Safety
    ///
    /// `block` must be from `zeroed`, and is not to be used again.
    pub unsafe fn free(block: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { HeapFree(GetProcessHeap(), 0, block) };
    }
}
