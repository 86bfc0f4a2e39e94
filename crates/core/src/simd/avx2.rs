//! 256-bit x86 vectors.

use super::pin::pin_256;
use super::sse::{pair_rotation, rotation};
use super::{Bytes, Longs, Pairs, Words, intrinsics, token};
use crate::cpu::feature;
use core::arch::x86_64::*;

token!(Avx2, feature::AVX2, "avx2,bmi2");

impl Words for Avx2 {
    type Vector = __m256i;

    intrinsics! {
        fn splat(self, word: u32) -> __m256i { _mm256_set1_epi32(word as i32) }
        fn add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn xor(self, a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: __m256i) -> __m256i {
            match LEFT {
                8 | 16 => _mm256_shuffle_epi8(a, _mm256_broadcastsi128_si256(rotation::<LEFT>())),
                _ => _mm256_or_si256(_mm256_slli_epi32::<LEFT>(a), _mm256_srli_epi32::<RIGHT>(a)),
            }
        }
        fn turn<const BY: i32>(self, a: __m256i) -> __m256i {
            match BY {
                1 => _mm256_shuffle_epi32::<0b00_11_10_01>(a),
                2 => _mm256_shuffle_epi32::<0b01_00_11_10>(a),
                _ => _mm256_shuffle_epi32::<0b10_01_00_11>(a),
            }
        }
        fn pin(self, a: __m256i) -> __m256i { pin_256(a) }
        fn transpose_words(self, rows: [__m256i; 4]) -> [__m256i; 4] {
            let [a, b, c, d] = rows;
            let (ab01, ab23) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd01, cd23) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            let ([w0, w1], [w2, w3]) = (self.unzip([ab01, cd01]), self.unzip([ab23, cd23]));
            [w0, w1, w2, w3]
        }
        fn interleave_quads(self, rows: [__m256i; 4]) -> [__m256i; 4] {
            let [a, b, c, d] = rows;
            [
                _mm256_permute2x128_si256::<0x20>(a, b),
                _mm256_permute2x128_si256::<0x20>(c, d),
                _mm256_permute2x128_si256::<0x31>(a, b),
                _mm256_permute2x128_si256::<0x31>(c, d),
            ]
        }
    }
}

impl Longs for Avx2 {
    type Vector = __m256i;

    intrinsics! {
        fn splat(self, long: u64) -> __m256i { _mm256_set1_epi64x(long as i64) }
        fn add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi64(a, b) }
        fn and(self, a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(self, a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn shift_left(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn shift_right(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn multiply(self, a: __m256i, b: __m256i) -> __m256i { _mm256_mul_epu32(a, b) }
        fn unzip(self, blocks: [__m256i; 2]) -> [__m256i; 2] {
            let [a, b] = blocks;
            [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)]
        }
    }
}

impl Bytes for Avx2 {
    intrinsics! {
        fn add_bytes(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi8(a, b) }
        // The comparison is signed, so `first` is moved to -128.
        fn within(self, a: __m256i, first: u8, count: u8) -> __m256i {
            let moved = _mm256_sub_epi8(a, _mm256_set1_epi8((first ^ 128) as i8));
            _mm256_cmpgt_epi8(_mm256_set1_epi8((count ^ 128) as i8), moved)
        }
        fn shuffle(self, a: __m256i, order: &[u8; 16]) -> __m256i {
            _mm256_shuffle_epi8(a, bytemuck::cast([*order; 2]))
        }
        fn deal(self, a: __m256i, words: usize) -> __m256i {
            _mm256_permutevar8x32_epi32(a, self.vector_from(|i| (i / 4 * words + i % 4) as u32))
        }
        fn gather(self, a: __m256i, words: usize) -> __m256i {
            _mm256_permutevar8x32_epi32(a, self.vector_from(|i| (i / words * 4 + i % words) as u32))
        }
    }
}

impl Pairs for Avx2 {
    type Vector = __m256i;

    intrinsics! {
        fn add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi64(a, b) }
        fn xor(self, a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn multiply_low(self, a: [__m256i; 2], b: [__m256i; 2]) -> [__m256i; 2] {
            [_mm256_mul_epu32(a[0], b[0]), _mm256_mul_epu32(a[1], b[1])]
        }
        fn rotate_right<const BITS: i32>(self, a: __m256i) -> __m256i {
            match BITS {
                32 => _mm256_shuffle_epi32::<0b10_11_00_01>(a),
                63 => _mm256_or_si256(_mm256_add_epi64(a, a), _mm256_srli_epi64::<63>(a)),
                _ => _mm256_shuffle_epi8(a, _mm256_broadcastsi128_si256(pair_rotation::<BITS>())),
            }
        }
        fn straddle(self, a: __m256i, b: __m256i) -> __m256i { _mm256_alignr_epi8::<8>(b, a) }
        fn transpose_pairs(self, rows: [__m256i; 4]) -> [__m256i; 4] {
            let [ab0, cd0, ab1, cd1] = self.interleave_quads(rows);
            [ab0, ab1, cd0, cd1]
        }
    }
}
