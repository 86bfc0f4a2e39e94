//! 128-bit x86 vectors.

use super::{Longs, Words, intrinsics, token};
use crate::cpu::feature;
use core::arch::{asm, x86_64::*};

token!(Sse, feature::SSSE3, "ssse3");

/// The byte shuffle that rotates every word of a quad left by `BITS`, a multiple of 8.
///
/// Its value is hidden from the optimiser, which would replace each such shuffle by two others.
#[inline(always)]
pub(super) fn rotation<const BITS: i32>() -> __m128i {
    let source = |i: usize| (i & !3 | (i + 4 - BITS as usize / 8) & 3) as u8;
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
