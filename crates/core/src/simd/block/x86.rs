//! One block in a 128-bit x86 vector.

use super::{AesRounds, Blocks, Carryless, Lookup};
use crate::cpu::feature;
use crate::simd::pin::pin_128;
use crate::simd::{Sse, intrinsics, token};
use core::arch::x86_64::*;

token!(AesNi, feature::AES, "aes,pclmulqdq,sse4.1");

token!(
    /// The same instructions in their three-operand encoding, which saves copies and loads.
    AesAvx,
    feature::AES | feature::AVX2,
    "aes,pclmulqdq,avx2,bmi2"
);

macro_rules! blocks {
    ($($token:ident),+) => {$(
        impl Blocks for $token {
            type Vector = __m128i;

            intrinsics! {
                fn xor(self, a: __m128i, b: __m128i) -> __m128i { _mm_xor_si128(a, b) }
                fn and(self, a: __m128i, b: __m128i) -> __m128i { _mm_and_si128(a, b) }
                fn shift_left(self, a: __m128i, bits: u32) -> __m128i {
                    _mm_sll_epi64(a, _mm_cvtsi32_si128(bits as i32))
                }
                fn shift_right(self, a: __m128i, bits: u32) -> __m128i {
                    _mm_srl_epi64(a, _mm_cvtsi32_si128(bits as i32))
                }
                fn turn<const BY: i32>(self, a: __m128i) -> __m128i {
                    match BY {
                        1 => _mm_shuffle_epi32::<0b00_11_10_01>(a),
                        2 => _mm_shuffle_epi32::<0b01_00_11_10>(a),
                        _ => _mm_shuffle_epi32::<0b10_01_00_11>(a),
                    }
                }
                fn shuffle(self, a: __m128i, order: __m128i) -> __m128i {
                    _mm_shuffle_epi8(a, order)
                }
            }
        }
    )+};
}
blocks!(Sse, AesNi, AesAvx);

impl Lookup for Sse {}

/// The instructions are alike at every width, but for their names.
macro_rules! aes_instructions {
    ($token:ident, $vector:ty, $enc:ident, $enclast:ident, $dec:ident, $declast:ident, $clmul:ident,
        $pin:ident) => {
        impl AesRounds for $token {
            intrinsics! {
                fn round(self, state: $vector, key: $vector) -> $vector { $enc(state, key) }
                fn last_round(self, state: $vector, key: $vector) -> $vector {
                    $enclast(state, key)
                }
                fn inverse_round(self, state: $vector, key: $vector) -> $vector { $dec(state, key) }
                fn inverse_last_round(self, state: $vector, key: $vector) -> $vector {
                    $declast(state, key)
                }
                fn pin(self, a: $vector) -> $vector { $pin(a) }
            }
        }

        impl Carryless for $token {
            intrinsics! {
                fn multiply_low(self, a: $vector, b: $vector) -> $vector { $clmul::<0x00>(a, b) }
                fn multiply_high(self, a: $vector, b: $vector) -> $vector { $clmul::<0x11>(a, b) }
            }
        }
    };
}
pub(super) use aes_instructions;

aes_instructions! {
    AesNi, __m128i, _mm_aesenc_si128, _mm_aesenclast_si128,
    _mm_aesdec_si128, _mm_aesdeclast_si128, _mm_clmulepi64_si128, pin_128
}
aes_instructions! {
    AesAvx, __m128i, _mm_aesenc_si128, _mm_aesenclast_si128,
    _mm_aesdec_si128, _mm_aesdeclast_si128, _mm_clmulepi64_si128, pin_128
}
