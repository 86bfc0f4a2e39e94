//! Vectors of 16-byte blocks, for AES and AEGIS. Each block of a vector is a lane, and operations
//! stay within lanes unless they say otherwise.
//!
//! | Tokens                                                 | Traits besides [`Blocks`]      |
//! | ------------------------------------------------------ | ------------------------------ |
//! | `Vaes512`, `Vaes256`, `AesAvx`, `AesNi`, `ArmAes`      | [`AesRounds`], [`Carryless`]   |
//! | `Baseline`, which is `Sse`, `Neon` or `Simd128`        | [`Lookup`]                     |
//! | `Portable`                                             | [`Carryless`]                  |

mod portable;

#[cfg(target_arch = "x86_64")]
mod vaes;
#[cfg(target_arch = "x86_64")]
mod x86;
#[cfg(target_arch = "x86_64")]
pub use {super::Sse as Baseline, vaes::Vaes256, vaes::Vaes512, x86::AesAvx, x86::AesNi};

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "aarch64")]
pub use {super::Neon as Baseline, arm::ArmAes};

#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(target_feature = "simd128")]
pub use super::Simd128 as Baseline;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod absent;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use absent::Absent;

use super::Token;
use bytemuck::{Pod, Zeroable, cast};

pub type Block = [u8; 16];

/// The index for which [`Blocks::shuffle`] and [`Lookup::lookup`] give a zero.
pub const NOTHING: u8 = 0x80;

/// The methods that have a body here have the right one for a vector of one lane.
pub trait Blocks: Token {
    type Vector: Pod;
    const BYTES: usize = size_of::<Self::Vector>();
    const LANES: usize = Self::BYTES / 16;

    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Shifts each 64-bit half of a block.
    fn shift_left(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, bits: u32) -> Self::Vector;
    /// The 32-bit word `i` of the result is word `(i + BY) % 4`. `BY` is 1, 2 or 3.
    fn turn<const BY: i32>(self, a: Self::Vector) -> Self::Vector;
    /// Byte `i` of the result is byte `order[i]`. Indexes are below 16 or [`NOTHING`], and public.
    fn shuffle(self, a: Self::Vector, order: Self::Vector) -> Self::Vector;

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        Zeroable::zeroed()
    }

    /// The same block in every lane.
    #[inline(always)]
    fn broadcast(self, block: Block) -> Self::Vector {
        cast(block)
    }

    /// Broadcasts a block that is known when compiling, in the way that is fastest for those.
    #[inline(always)]
    fn constant(self, block: &Block) -> Self::Vector {
        self.broadcast(*block)
    }

    /// Moves every block up one lane, dropping the last, and puts `block` in the first.
    #[inline(always)]
    fn prepend(self, block: Block, _a: Self::Vector) -> Self::Vector {
        cast(block)
    }

    /// The block in the first lane.
    #[inline(always)]
    fn first(self, a: Self::Vector) -> Block {
        cast(a)
    }

    /// The XOR of all lanes.
    #[inline(always)]
    fn sum_lanes(self, a: Self::Vector) -> Block {
        cast(a)
    }
}

/// The processor's AES instructions. The names in these comments are those of FIPS 197.
pub trait AesRounds: Blocks {
    /// SubBytes, ShiftRows, MixColumns, AddRoundKey.
    fn round(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;
    /// The same without MixColumns.
    fn last_round(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;
    /// InvSubBytes, InvShiftRows, InvMixColumns, AddRoundKey.
    fn inverse_round(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;
    /// The same without InvMixColumns.
    fn inverse_last_round(self, state: Self::Vector, key: Self::Vector) -> Self::Vector;

    /// Returns `a`, and asks the compiler to compute pinned values in the order of their pins.
    #[inline(always)]
    fn pin(self, a: Self::Vector) -> Self::Vector {
        a
    }
}

/// Products of the 64-bit halves of blocks, taken as polynomials over GF(2).
pub trait Carryless: Blocks {
    fn multiply_low(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn multiply_high(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
}

/// One lane, whose shuffle is an instruction that works in registers and takes a fixed time.
pub trait Lookup: Blocks {
    /// A shuffle by secret indexes. One that has the bit [`NOTHING`] gives zero.
    #[inline(always)]
    fn lookup(self, table: Self::Vector, indexes: Self::Vector) -> Self::Vector {
        self.shuffle(table, indexes)
    }

    /// The low four bits of every byte, and the high four.
    #[inline(always)]
    fn nibbles(self, a: Self::Vector) -> [Self::Vector; 2] {
        let mask = self.constant(&[15; 16]);
        [self.and(a, mask), self.and(self.shift_right(a, 4), mask)]
    }
}

/// Evaluates `$work` with `$isa` bound to the first token that `$cpu` has, compiled for it. The
/// order is: the listed tokens with AES instructions, `Baseline`, `Portable`.
macro_rules! with_blocks {
    ($cpu:expr, |$isa:ident| $work:expr, x86: [$($x86:ident),*]) => {{
        let cpu: $crate::cpu::Cpu = $cpu;
        #[cfg(target_arch = "x86_64")]
        let result = $crate::simd::block::with_blocks!(@try cpu, $isa, $work, $($x86,)* Baseline);
        #[cfg(target_arch = "aarch64")]
        let result = $crate::simd::block::with_blocks!(@try cpu, $isa, $work, ArmAes, Baseline);
        #[cfg(target_feature = "simd128")]
        let result = {
            let _ = cpu;
            let $isa = $crate::simd::block::Baseline::always();
            $work
        };
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
        let result = $crate::simd::block::with_blocks!(@try cpu, $isa, $work,);
        result
    }};
    (@try $cpu:ident, $isa:ident, $work:expr, $($token:ident),*) => {
        $(if let Some($isa) = <$crate::simd::block::$token as $crate::simd::Token>::detect($cpu) {
            $crate::simd::Token::vectorize($isa, #[inline(always)] || $work)
        } else)* {
            let ($isa, _) = ($crate::simd::Portable, $cpu);
            $crate::simd::Token::vectorize($isa, #[inline(always)] || $work)
        }
    };
}
pub(crate) use with_blocks;

/// Runs `$work` with `$isa` bound to the widest token that has AES instructions, if `$cpu` has one.
macro_rules! with_aes_instructions {
    ($cpu:expr, |$isa:ident| $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        $crate::simd::block::with_aes_instructions!(
            $cpu, $isa, $work, Vaes512, Vaes256, AesAvx, AesNi
        );
        #[cfg(target_arch = "aarch64")]
        $crate::simd::block::with_aes_instructions!($cpu, $isa, $work, ArmAes);
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        $crate::simd::block::with_aes_instructions!($cpu, $isa, $work, Absent);
    }};
    ($cpu:expr, $isa:ident, $work:expr, $($token:ident),+) => {
        $(if let Some($isa) = <$crate::simd::block::$token as $crate::simd::Token>::detect($cpu) {
            $crate::simd::Token::vectorize($isa, #[inline(always)] || $work)
        }) else+
    };
}
pub(crate) use with_aes_instructions;
