//! 128-bit x86 vectors.

use super::{Bytes, Longs, Pairs, Words, intrinsics, token};
use crate::cpu::feature;
use core::arch::{asm, x86_64::*};

token!(Sse, feature::SSSE3, "ssse3");

/// The byte shuffle that rotates every word of a quad left by `BITS`, a multiple of 8.
#[inline(always)]
pub(super) fn rotation<const BITS: i32>() -> __m128i {
    hidden_shuffle(|i| (i & !3 | (i + 4 - BITS as usize / 8) & 3) as u8)
}

/// The byte shuffle that rotates both integers of a pair right by `BITS`, a multiple of 8.
#[inline(always)]
pub(super) fn pair_rotation<const BITS: i32>() -> __m128i {
    hidden_shuffle(|i| (i & !7 | (i + BITS as usize / 8) & 7) as u8)
}

/// Its value is hidden from the optimiser, which would replace each such shuffle by two others.
#[inline(always)]
fn hidden_shuffle(source: impl Fn(usize) -> u8) -> __m128i {
    let mut shuffle: __m128i = bytemuck::cast(core::array::from_fn::<u8, 16, _>(source));
    // SAFETY: this is no instruction at all, on a register that every x86-64 processor has.
    unsafe {
        asm!("/* {} */", inout(xmm_reg) shuffle, options(pure, nomem, nostack, preserves_flags))
    };
    shuffle
}

impl Words for Sse {
    type Vector = __m128i;

    intrinsics! {
        fn splat(self, word: u32) -> __m128i { _mm_set1_epi32(word as i32) }
        fn add(self, a: __m128i, b: __m128i) -> __m128i { _mm_add_epi32(a, b) }
        fn xor(self, a: __m128i, b: __m128i) -> __m128i { _mm_xor_si128(a, b) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: __m128i) -> __m128i {
            match LEFT {
                8 | 16 => _mm_shuffle_epi8(a, rotation::<LEFT>()),
                _ => _mm_or_si128(_mm_slli_epi32::<LEFT>(a), _mm_srli_epi32::<RIGHT>(a)),
            }
        }
        fn turn<const BY: i32>(self, a: __m128i) -> __m128i {
            match BY {
                1 => _mm_shuffle_epi32::<0b00_11_10_01>(a),
                2 => _mm_shuffle_epi32::<0b01_00_11_10>(a),
                _ => _mm_shuffle_epi32::<0b10_01_00_11>(a),
            }
        }
        fn transpose_words(self, rows: [__m128i; 4]) -> [__m128i; 4] {
            let [a, b, c, d] = rows;
            let (ab01, ab23) = (_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b));
            let (cd01, cd23) = (_mm_unpacklo_epi32(c, d), _mm_unpackhi_epi32(c, d));
            let ([w0, w1], [w2, w3]) = (self.unzip([ab01, cd01]), self.unzip([ab23, cd23]));
            [w0, w1, w2, w3]
        }
        fn interleave_quads(self, rows: [__m128i; 4]) -> [__m128i; 4] { rows }
    }
}

impl Longs for Sse {
    type Vector = __m128i;

    intrinsics! {
        fn splat(self, long: u64) -> __m128i { _mm_set1_epi64x(long as i64) }
        fn add(self, a: __m128i, b: __m128i) -> __m128i { _mm_add_epi64(a, b) }
        fn and(self, a: __m128i, b: __m128i) -> __m128i { _mm_and_si128(a, b) }
        fn or(self, a: __m128i, b: __m128i) -> __m128i { _mm_or_si128(a, b) }
        fn shift_left(self, a: __m128i, bits: u32) -> __m128i {
            _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn shift_right(self, a: __m128i, bits: u32) -> __m128i {
            _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn multiply(self, a: __m128i, b: __m128i) -> __m128i { _mm_mul_epu32(a, b) }
        fn unzip(self, blocks: [__m128i; 2]) -> [__m128i; 2] {
            [_mm_unpacklo_epi64(blocks[0], blocks[1]), _mm_unpackhi_epi64(blocks[0], blocks[1])]
        }
    }
}

impl Bytes for Sse {
    intrinsics! {
        fn add_bytes(self, a: __m128i, b: __m128i) -> __m128i { _mm_add_epi8(a, b) }
        // The comparison is signed, so `first` is moved to -128.
        fn within(self, a: __m128i, first: u8, count: u8) -> __m128i {
            let moved = _mm_sub_epi8(a, _mm_set1_epi8((first ^ 128) as i8));
            _mm_cmpgt_epi8(_mm_set1_epi8((count ^ 128) as i8), moved)
        }
        fn shuffle(self, a: __m128i, order: &[u8; 16]) -> __m128i {
            _mm_shuffle_epi8(a, bytemuck::cast(*order))
        }
    }
}

impl Pairs for Sse {
    type Vector = __m128i;

    intrinsics! {
        fn add(self, a: __m128i, b: __m128i) -> __m128i { _mm_add_epi64(a, b) }
        fn xor(self, a: __m128i, b: __m128i) -> __m128i { _mm_xor_si128(a, b) }
        fn multiply_low(self, a: [__m128i; 2], b: [__m128i; 2]) -> [__m128i; 2] {
            [_mm_mul_epu32(a[0], b[0]), _mm_mul_epu32(a[1], b[1])]
        }
        fn rotate_right<const BITS: i32>(self, a: __m128i) -> __m128i {
            match BITS {
                32 => _mm_shuffle_epi32::<0b10_11_00_01>(a),
                63 => _mm_or_si128(_mm_add_epi64(a, a), _mm_srli_epi64::<63>(a)),
                _ => _mm_shuffle_epi8(a, pair_rotation::<BITS>()),
            }
        }
        fn straddle(self, a: __m128i, b: __m128i) -> __m128i { _mm_alignr_epi8::<8>(b, a) }
    }
}
