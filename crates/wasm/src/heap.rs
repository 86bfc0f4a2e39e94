//! The allocator of the KDF module. An instance serves one call and is then thrown away, because
//! its memory cannot shrink. So each block gets new pages, and is wiped but never reused.

use core::alloc::{GlobalAlloc, Layout};
use core::arch::wasm32::memory_grow;
use core::ptr::{null_mut, with_exposed_provenance_mut};
use fleetcipher_core::kdf::reserve;

#[global_allocator]
static HEAP: Heap = Heap;

struct Heap;

const PAGE_BYTES: usize = 65536;

// SAFETY: new pages belong to nobody else, are aligned to their size, and hold zeros.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() > PAGE_BYTES {
            return null_mut();
        }
        match memory_grow::<0>(layout.size().div_ceil(PAGE_BYTES)) {
            usize::MAX => null_mut(),
            first_page => with_exposed_provenance_mut(first_page * PAGE_BYTES),
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on. A reserved block is from `alloc`, and unused.
        reserve::claim(layout).unwrap_or_else(|| unsafe { self.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: `block` came from `alloc` with this layout.
        unsafe { block.write_bytes(0, layout.size()) };
        core::hint::black_box(block);
    }
}
