//! 128-bit Arm vectors.

use super::{Bytes, Longs, Pairs, Words, intrinsics, token};
use crate::cpu::feature;
use bytemuck::cast;
use core::arch::aarch64::*;

token!(Neon, feature::NEON, "neon");

impl Words for Neon {
    type Vector = uint32x4_t;

    intrinsics! {
        fn splat(self, word: u32) -> uint32x4_t { vdupq_n_u32(word) }
        fn add(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vaddq_u32(a, b) }
        fn xor(self, a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { veorq_u32(a, b) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: uint32x4_t) -> uint32x4_t {
            const BY_8: [u8; 16] = [3, 0, 1, 2, 7, 4, 5, 6, 11, 8, 9, 10, 15, 12, 13, 14];
            match LEFT {
                8 => cast(vqtbl1q_u8(cast(a), cast(BY_8))),
                16 => cast(vrev32q_u16(cast(a))),
                _ => vsriq_n_u32::<RIGHT>(vshlq_n_u32::<LEFT>(a), a),
            }
        }
        fn turn<const BY: i32>(self, a: uint32x4_t) -> uint32x4_t { vextq_u32::<BY>(a, a) }
        fn transpose_words(self, rows: [uint32x4_t; 4]) -> [uint32x4_t; 4] {
            let [a, b, c, d] = rows;
            let [w0, w2] = self.unzip(cast([vtrn1q_u32(a, b), vtrn1q_u32(c, d)]));
            let [w1, w3] = self.unzip(cast([vtrn2q_u32(a, b), vtrn2q_u32(c, d)]));
            cast([w0, w1, w2, w3])
        }
        fn interleave_quads(self, rows: [uint32x4_t; 4]) -> [uint32x4_t; 4] { rows }
    }
}

impl Longs for Neon {
    type Vector = uint64x2_t;

    intrinsics! {
        fn splat(self, long: u64) -> uint64x2_t { vdupq_n_u64(long) }
        fn add(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vaddq_u64(a, b) }
        fn and(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vandq_u64(a, b) }
        fn or(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vorrq_u64(a, b) }
        fn shift_left(self, a: uint64x2_t, bits: u32) -> uint64x2_t {
            vshlq_u64(a, vdupq_n_s64(bits.into()))
        }
        fn shift_right(self, a: uint64x2_t, bits: u32) -> uint64x2_t {
            vshlq_u64(a, vdupq_n_s64(-i64::from(bits)))
        }
        fn multiply(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
            vmull_u32(vmovn_u64(a), vmovn_u64(b))
        }
        fn unzip(self, blocks: [uint64x2_t; 2]) -> [uint64x2_t; 2] {
            [vzip1q_u64(blocks[0], blocks[1]), vzip2q_u64(blocks[0], blocks[1])]
        }
    }
}

impl Bytes for Neon {
    intrinsics! {
        fn add_bytes(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t {
            cast(vaddq_u8(cast(a), cast(b)))
        }
        fn within(self, a: uint64x2_t, first: u8, count: u8) -> uint64x2_t {
            cast(vcltq_u8(vsubq_u8(cast(a), vdupq_n_u8(first)), vdupq_n_u8(count)))
        }
        fn shuffle(self, a: uint64x2_t, order: &[u8; 16]) -> uint64x2_t {
            cast(vqtbl1q_u8(cast(a), cast(*order)))
        }
    }
}

impl Pairs for Neon {
    type Vector = uint64x2_t;

    intrinsics! {
        fn add(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vaddq_u64(a, b) }
        fn xor(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { veorq_u64(a, b) }
        fn multiply_low(self, a: [uint64x2_t; 2], b: [uint64x2_t; 2]) -> [uint64x2_t; 2] {
            let (a, b) = (vuzp1q_u32(cast(a[0]), cast(a[1])), vuzp1q_u32(cast(b[0]), cast(b[1])));
            [vmull_u32(vget_low_u32(a), vget_low_u32(b)), vmull_high_u32(a, b)]
        }
        fn rotate_right<const BITS: i32>(self, a: uint64x2_t) -> uint64x2_t {
            const BY_16: [u8; 16] = [2, 3, 4, 5, 6, 7, 0, 1, 10, 11, 12, 13, 14, 15, 8, 9];
            const BY_24: [u8; 16] = [3, 4, 5, 6, 7, 0, 1, 2, 11, 12, 13, 14, 15, 8, 9, 10];
            match BITS {
                16 => cast(vqtbl1q_u8(cast(a), cast(BY_16))),
                24 => cast(vqtbl1q_u8(cast(a), cast(BY_24))),
                32 => cast(vrev64q_u32(cast(a))),
                _ => vsriq_n_u64::<63>(vaddq_u64(a, a), a),
            }
        }
        fn straddle(self, a: uint64x2_t, b: uint64x2_t) -> uint64x2_t { vextq_u64::<1>(a, b) }
    }
}
