//! One block in an Arm vector.

use super::{AesRounds, Blocks, Carryless, Lookup};
use crate::cpu::feature;
use crate::simd::{Neon, intrinsics, token};
use bytemuck::cast;
use core::arch::aarch64::*;

token!(ArmAes, feature::NEON | feature::AES, "neon,aes");

type Bytes = uint8x16_t;

macro_rules! blocks {
    ($($token:ident),+) => {$(
        impl Blocks for $token {
            type Vector = Bytes;

            intrinsics! {
                fn xor(self, a: Bytes, b: Bytes) -> Bytes { veorq_u8(a, b) }
                fn and(self, a: Bytes, b: Bytes) -> Bytes { vandq_u8(a, b) }
                fn shift_left(self, a: Bytes, bits: u32) -> Bytes {
                    cast(vshlq_u64(cast(a), vdupq_n_s64(bits.into())))
                }
                fn shift_right(self, a: Bytes, bits: u32) -> Bytes {
                    cast(vshlq_u64(cast(a), vdupq_n_s64(-i64::from(bits))))
                }
                fn turn<const BY: i32>(self, a: Bytes) -> Bytes {
                    cast(vextq_u32::<BY>(cast(a), cast(a)))
                }
                fn shuffle(self, a: Bytes, order: Bytes) -> Bytes { vqtbl1q_u8(a, order) }
            }
        }
    )+};
}
blocks!(Neon, ArmAes);

impl Lookup for Neon {}

// Arm adds the key at the start of a round. Given rounds in a row, the compiler moves each XOR
// here into the zero operand of the next.
impl AesRounds for ArmAes {
    intrinsics! {
        fn round(self, state: Bytes, key: Bytes) -> Bytes {
            veorq_u8(vaesmcq_u8(vaeseq_u8(state, self.zero())), key)
        }
        fn last_round(self, state: Bytes, key: Bytes) -> Bytes {
            veorq_u8(vaeseq_u8(state, self.zero()), key)
        }
        fn inverse_round(self, state: Bytes, key: Bytes) -> Bytes {
            veorq_u8(vaesimcq_u8(vaesdq_u8(state, self.zero())), key)
        }
        fn inverse_last_round(self, state: Bytes, key: Bytes) -> Bytes {
            veorq_u8(vaesdq_u8(state, self.zero()), key)
        }
    }
}

impl Carryless for ArmAes {
    intrinsics! {
        fn multiply_low(self, a: Bytes, b: Bytes) -> Bytes {
            cast(vmull_p64(vgetq_lane_u64::<0>(cast(a)), vgetq_lane_u64::<0>(cast(b))))
        }
        fn multiply_high(self, a: Bytes, b: Bytes) -> Bytes {
            cast(vmull_high_p64(vreinterpretq_p64_u8(a), vreinterpretq_p64_u8(b)))
        }
    }
}
