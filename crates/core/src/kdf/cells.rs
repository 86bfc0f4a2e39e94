//! The memory of a derivation, as cells: several parts hold it at once, and each writes its own.

use bytemuck::{Pod, Zeroable};
use core::cell::Cell;

/// The unit of working memory: a cache line, which holds any vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line([u64; 8]);

/// The same memory, as cells of as many `T`s as fit.
#[allow(unsafe_code)]
#[inline(always)]
pub fn view<T: Pod>(lines: &[Cell<Line>]) -> &[Cell<T>] {
    const { assert!(align_of::<T>() <= align_of::<Line>()) };
    // SAFETY: a cell has the layout of its content, any bytes are valid as either type, and the
    // result is aligned and no longer than `lines`.
    unsafe {
        core::slice::from_raw_parts(lines.as_ptr().cast(), size_of_val(lines) / size_of::<T>())
    }
}

/// WebAssembly cannot prefetch, but reading a word of each line has them all on their way at once.
/// In Chromium that saves Argon2 8% of its time, and scrypt 3%.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code)]
#[inline(always)]
pub fn prefetch(lines: &[Cell<Line>]) {
    for line in lines {
        // SAFETY: the line is valid and aligned, and the module has no other thread to write it.
        unsafe { line.as_ptr().cast::<u32>().read_volatile() };
    }
}

#[cfg(not(target_arch = "wasm32"))]
#[inline(always)]
pub fn prefetch(lines: &[Cell<Line>]) {
    for line in lines {
        crate::simd::prefetch(line.as_ptr().cast());
    }
}

/// Hands `bytes` to a hash, which takes only slices, a piece at a time.
pub fn feed(bytes: &[Cell<u8>], update: &mut dyn FnMut(&[u8])) {
    let mut piece = [0; 256];
    for cells in bytes.chunks(piece.len()) {
        for (byte, cell) in piece.iter_mut().zip(cells) {
            *byte = cell.get();
        }
        update(&piece[..cells.len()]);
    }
}

/// Copies as many of `bytes` as there are cells for.
pub fn store(cells: &[Cell<u8>], bytes: &[u8]) {
    for (cell, &byte) in cells.iter().zip(bytes) {
        cell.set(byte);
    }
}

pub fn wipe(lines: &[Cell<Line>]) {
    for line in lines {
        line.set(Line::zeroed());
    }
}

/// Whether nothing has been written here. It reads everything, so it tells no more than that.
pub fn is_blank(lines: &[Cell<Line>]) -> bool {
    view::<u64>(lines).iter().fold(0, |bits, word| bits | word.get()) == 0
}
