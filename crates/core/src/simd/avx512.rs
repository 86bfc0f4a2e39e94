//! 512-bit x86 vectors.

use super::pin::pin_512;
use super::{Longs, Pairs, Words, intrinsics, token};
use crate::cpu::feature;
use core::arch::x86_64::*;

token!(Avx512, feature::AVX512, "avx512f,avx512bw,avx512dq,avx512vl,bmi2");

token!(
    /// AVX-512 with its 52-bit multiplier.
    Ifma,
    feature::AVX512 | feature::IFMA,
    "avx512f,avx512bw,avx512dq,avx512vl,avx512ifma,bmi2"
);

impl Ifma {
    intrinsics! {
        pub fn avx512(self) -> Avx512 { Avx512(()) }
        /// Adds bits 0 to 51 of the product of lanes that are below 2^52.
        pub fn add_product_low(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_madd52lo_epu64(sum, a, b)
        }
        /// Adds bits 52 to 103 of that product.
        pub fn add_product_high(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
            _mm512_madd52hi_epu64(sum, a, b)
        }
    }
}

impl Words for Avx512 {
    type Vector = __m512i;

    intrinsics! {
        fn splat(self, word: u32) -> __m512i { _mm512_set1_epi32(word as i32) }
        fn add(self, a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi32(a, b) }
        fn xor(self, a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: __m512i) -> __m512i {
            _mm512_rol_epi32::<LEFT>(a)
        }
        fn turn<const BY: i32>(self, a: __m512i) -> __m512i {
            match BY {
                1 => _mm512_shuffle_epi32::<0b00_11_10_01>(a),
                2 => _mm512_shuffle_epi32::<0b01_00_11_10>(a),
                _ => _mm512_shuffle_epi32::<0b10_01_00_11>(a),
            }
        }
        fn pin(self, a: __m512i) -> __m512i { pin_512(a) }
        fn transpose_words(self, rows: [__m512i; 4]) -> [__m512i; 4] {
            let [a, b, c, d] = rows;
            let (ab01, ab23) = (_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let (cd01, cd23) = (_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let ([w0, w1], [w2, w3]) = (self.unzip([ab01, cd01]), self.unzip([ab23, cd23]));
            [w0, w1, w2, w3]
        }
        fn interleave_quads(self, rows: [__m512i; 4]) -> [__m512i; 4] {
            let [a, b, c, d] = rows;
            let ab01 = _mm512_shuffle_i32x4::<0b01_00_01_00>(a, b);
            let ab23 = _mm512_shuffle_i32x4::<0b11_10_11_10>(a, b);
            let cd01 = _mm512_shuffle_i32x4::<0b01_00_01_00>(c, d);
            let cd23 = _mm512_shuffle_i32x4::<0b11_10_11_10>(c, d);
            [
                _mm512_shuffle_i32x4::<0b10_00_10_00>(ab01, cd01),
                _mm512_shuffle_i32x4::<0b11_01_11_01>(ab01, cd01),
                _mm512_shuffle_i32x4::<0b10_00_10_00>(ab23, cd23),
                _mm512_shuffle_i32x4::<0b11_01_11_01>(ab23, cd23),
            ]
        }
    }
}

impl Longs for Avx512 {
    type Vector = __m512i;

    intrinsics! {
        fn splat(self, long: u64) -> __m512i { _mm512_set1_epi64(long as i64) }
        fn add(self, a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn and(self, a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(self, a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn shift_left(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn shift_right(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn multiply(self, a: __m512i, b: __m512i) -> __m512i { _mm512_mul_epu32(a, b) }
        fn unzip(self, blocks: [__m512i; 2]) -> [__m512i; 2] {
            let [a, b] = blocks;
            [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)]
        }
    }
}

impl Pairs for Avx512 {
    type Vector = __m512i;

    intrinsics! {
        fn add(self, a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn xor(self, a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn multiply_low(self, a: [__m512i; 2], b: [__m512i; 2]) -> [__m512i; 2] {
            [_mm512_mul_epu32(a[0], b[0]), _mm512_mul_epu32(a[1], b[1])]
        }
        fn rotate_right<const BITS: i32>(self, a: __m512i) -> __m512i { _mm512_ror_epi64::<BITS>(a) }
        fn straddle(self, a: __m512i, b: __m512i) -> __m512i { _mm512_alignr_epi8::<8>(b, a) }
        fn transpose_pairs(self, rows: [__m512i; 4]) -> [__m512i; 4] { self.interleave_quads(rows) }
    }
}
