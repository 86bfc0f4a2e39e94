//! 128-bit WebAssembly vectors.

use super::{Bytes, Longs, Pairs, Words, intrinsics, token};
use crate::cpu::feature;
use core::arch::wasm32::*;

token!(Simd128, feature::NEON, "simd128");

/// The V8 of Node 20 builds a vector literal, or the order of a constant shuffle, from two integers
/// at every use. A load is faster, and a volatile one is not turned back into a literal.
#[inline(always)]
pub(super) fn load_constant(bytes: &[u8; 16]) -> v128 {
    #[derive(Clone, Copy)]
    #[repr(C, packed)]
    struct Unaligned(v128);
    // SAFETY: the types have the same size and alignment, and any bytes are a vector.
    unsafe { core::ptr::from_ref(bytes).cast::<Unaligned>().read_volatile().0 }
}

impl Words for Simd128 {
    type Vector = v128;

    intrinsics! {
        fn splat(self, word: u32) -> v128 { u32x4_splat(word) }
        fn add(self, a: v128, b: v128) -> v128 { u32x4_add(a, b) }
        fn xor(self, a: v128, b: v128) -> v128 { v128_xor(a, b) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: v128) -> v128 {
            const BY_8: [u8; 16] = [3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14];
            const BY_16: [u8; 16] = [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13];
            match LEFT {
                8 => u8x16_swizzle(a, load_constant(&BY_8)),
                16 => u8x16_swizzle(a, load_constant(&BY_16)),
                _ => v128_or(u32x4_shl(a, LEFT as u32), u32x4_shr(a, RIGHT as u32)),
            }
        }
        fn turn<const BY: i32>(self, a: v128) -> v128 {
            match BY {
                1 => u32x4_shuffle::<1, 2, 3, 0>(a, a),
                2 => u32x4_shuffle::<2, 3, 0, 1>(a, a),
                _ => u32x4_shuffle::<3, 0, 1, 2>(a, a),
            }
        }
        fn transpose_words(self, rows: [v128; 4]) -> [v128; 4] {
            let [a, b, c, d] = rows;
            let (low, high) = (u32x4_shuffle::<0, 4, 1, 5>, u32x4_shuffle::<2, 6, 3, 7>);
            let [w0, w1] = self.unzip([low(a, b), low(c, d)]);
            let [w2, w3] = self.unzip([high(a, b), high(c, d)]);
            [w0, w1, w2, w3]
        }
        fn interleave_quads(self, rows: [v128; 4]) -> [v128; 4] { rows }
    }
}

impl Longs for Simd128 {
    type Vector = v128;

    intrinsics! {
        fn splat(self, long: u64) -> v128 { u64x2_splat(long) }
        fn add(self, a: v128, b: v128) -> v128 { u64x2_add(a, b) }
        fn and(self, a: v128, b: v128) -> v128 { v128_and(a, b) }
        fn or(self, a: v128, b: v128) -> v128 { v128_or(a, b) }
        fn shift_left(self, a: v128, bits: u32) -> v128 { u64x2_shl(a, bits) }
        fn shift_right(self, a: v128, bits: u32) -> v128 { u64x2_shr(a, bits) }
        fn multiply(self, a: v128, b: v128) -> v128 {
            let narrow = u32x4_shuffle::<0, 2, 0, 2>;
            u64x2_extmul_low_u32x4(narrow(a, a), narrow(b, b))
        }
        fn unzip(self, blocks: [v128; 2]) -> [v128; 2] {
            let [a, b] = blocks;
            [u64x2_shuffle::<0, 2>(a, b), u64x2_shuffle::<1, 3>(a, b)]
        }
    }
}

impl Bytes for Simd128 {
    intrinsics! {
        fn add_bytes(self, a: v128, b: v128) -> v128 { u8x16_add(a, b) }
        fn within(self, a: v128, first: u8, count: u8) -> v128 {
            u8x16_lt(u8x16_sub(a, u8x16_splat(first)), u8x16_splat(count))
        }
        fn shuffle(self, a: v128, order: &[u8; 16]) -> v128 { u8x16_swizzle(a, load_constant(order)) }
    }
}

impl Pairs for Simd128 {
    type Vector = v128;

    intrinsics! {
        fn add(self, a: v128, b: v128) -> v128 { u64x2_add(a, b) }
        fn xor(self, a: v128, b: v128) -> v128 { v128_xor(a, b) }
        fn multiply_low(self, a: [v128; 2], b: [v128; 2]) -> [v128; 2] {
            let lows = u32x4_shuffle::<0, 2, 4, 6>;
            let (a, b) = (lows(a[0], a[1]), lows(b[0], b[1]));
            [u64x2_extmul_low_u32x4(a, b), u64x2_extmul_high_u32x4(a, b)]
        }
        fn rotate_right<const BITS: i32>(self, a: v128) -> v128 {
            const BY_16: [u8; 16] = [2, 3, 4, 5, 6, 7, 0, 1, 10, 11, 12, 13, 14, 15, 8, 9];
            const BY_24: [u8; 16] = [3, 4, 5, 6, 7, 0, 1, 2, 11, 12, 13, 14, 15, 8, 9, 10];
            match BITS {
                16 => u8x16_swizzle(a, load_constant(&BY_16)),
                24 => u8x16_swizzle(a, load_constant(&BY_24)),
                32 => u32x4_shuffle::<1, 0, 3, 2>(a, a),
                _ => v128_or(u64x2_shr(a, BITS as u32), u64x2_shl(a, 64 - BITS as u32)),
            }
        }
        fn straddle(self, a: v128, b: v128) -> v128 { u64x2_shuffle::<1, 2>(a, b) }
    }
}
