//! Two and four blocks in an x86 vector, with VAES and VPCLMULQDQ.

use super::x86::aes_instructions;
use super::{AesRounds, Block, Blocks, Carryless};
use crate::cpu::feature::{AES, AVX2, AVX512, VAES};
use crate::simd::pin::{pin_256, pin_512};
use crate::simd::{intrinsics, token};
use bytemuck::cast;
use core::arch::x86_64::*;

token!(Vaes256, AES | AVX2 | VAES, "aes,pclmulqdq,vaes,vpclmulqdq,avx2,bmi2");

token!(
    Vaes512,
    AES | AVX512 | VAES,
    "aes,pclmulqdq,vaes,vpclmulqdq,avx512f,avx512bw,avx512dq,avx512vl,bmi2"
);

impl Blocks for Vaes256 {
    type Vector = __m256i;

    intrinsics! {
        fn xor(self, a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn and(self, a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn shift_left(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn shift_right(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn turn<const BY: i32>(self, a: __m256i) -> __m256i {
            match BY {
                1 => _mm256_shuffle_epi32::<0b00_11_10_01>(a),
                2 => _mm256_shuffle_epi32::<0b01_00_11_10>(a),
                _ => _mm256_shuffle_epi32::<0b10_01_00_11>(a),
            }
        }
        fn shuffle(self, a: __m256i, order: __m256i) -> __m256i { _mm256_shuffle_epi8(a, order) }
        fn broadcast(self, block: Block) -> __m256i { _mm256_broadcastsi128_si256(cast(block)) }
        fn prepend(self, block: Block, a: __m256i) -> __m256i {
            _mm256_set_m128i(_mm256_castsi256_si128(a), cast(block))
        }
        fn first(self, a: __m256i) -> Block { cast(_mm256_castsi256_si128(a)) }
        fn sum_lanes(self, a: __m256i) -> Block {
            cast(_mm_xor_si128(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a)))
        }
    }
}

impl Blocks for Vaes512 {
    type Vector = __m512i;

    intrinsics! {
        fn xor(self, a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn and(self, a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn shift_left(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn shift_right(self, a: __m512i, bits: u32) -> __m512i {
            _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits as i32))
        }
        fn turn<const BY: i32>(self, a: __m512i) -> __m512i {
            match BY {
                1 => _mm512_shuffle_epi32::<0b00_11_10_01>(a),
                2 => _mm512_shuffle_epi32::<0b01_00_11_10>(a),
                _ => _mm512_shuffle_epi32::<0b10_01_00_11>(a),
            }
        }
        fn shuffle(self, a: __m512i, order: __m512i) -> __m512i { _mm512_shuffle_epi8(a, order) }
        fn broadcast(self, block: Block) -> __m512i { _mm512_broadcast_i32x4(cast(block)) }
        fn prepend(self, block: Block, a: __m512i) -> __m512i {
            _mm512_alignr_epi64::<6>(a, self.broadcast(block))
        }
        fn first(self, a: __m512i) -> Block { cast(_mm512_castsi512_si128(a)) }
        fn sum_lanes(self, a: __m512i) -> Block {
            let (low, high) = (_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64::<1>(a));
            Vaes256(()).sum_lanes(_mm256_xor_si256(low, high))
        }
    }
}

aes_instructions! {
    Vaes256, __m256i, _mm256_aesenc_epi128, _mm256_aesenclast_epi128,
    _mm256_aesdec_epi128, _mm256_aesdeclast_epi128, _mm256_clmulepi64_epi128, pin_256
}
aes_instructions! {
    Vaes512, __m512i, _mm512_aesenc_epi128, _mm512_aesenclast_epi128,
    _mm512_aesdec_epi128, _mm512_aesdeclast_epi128, _mm512_clmulepi64_epi128, pin_512
}
