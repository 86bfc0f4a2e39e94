//! Vector traits, and a thin adapter for each instruction set.
//!
//! An adapter is a zero-sized token. Only [`Cpu`] hands one out, after detection, and every vector
//! operation is a method of the token. That is the safety argument of every intrinsic call in this
//! folder: whoever holds the token runs on a processor that has the instructions.
//!
//! Intrinsics are single instructions only when they inline into [`Token::vectorize`], so all code
//! that is generic over a token is `#[inline(always)]`, closures included.
#![allow(unsafe_code)]

#[cfg(any(feature = "aes", feature = "aegis"))]
pub mod block;
mod detect;
mod portable;
mod twice;
pub use detect::features;
pub use portable::Portable;
pub use twice::Twice;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod pin;
#[cfg(target_arch = "x86_64")]
mod sha;
#[cfg(target_arch = "x86_64")]
mod sse;
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512, avx512::Ifma, sha::Sha512Variables, sha::ShaNi, sse::Sse};

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;

#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(target_feature = "simd128")]
pub use simd128::Simd128;

use crate::cpu::Cpu;
use bytemuck::Pod;

#[cfg(target_endian = "big")]
compile_error!("the kernels read words from memory as little-endian");

/// Proof that the processor has an instruction set.
pub trait Token: Copy {
    fn detect(cpu: Cpu) -> Option<Self>;

    /// Calls `work` from a function that is compiled for this instruction set.
    fn vectorize<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Has the calling function start its stack frame on a cache line. Otherwise its spilled vectors
/// straddle two lines in some processes and not in others, which cost ChaCha 5 to 8%.
#[inline(always)]
#[allow(dead_code, reason = "32-bit processors have no token")]
fn align_stack() {
    #[repr(align(64))]
    struct CacheLine(#[allow(dead_code)] core::mem::MaybeUninit<u8>);
    if cfg!(target_arch = "x86_64") {
        core::hint::black_box(&CacheLine(core::mem::MaybeUninit::uninit()));
    }
}

/// Declares a [`Token`], given its [`crate::cpu::feature`] bits and the compiler's names for them.
#[allow(unused_macros)]
macro_rules! token {
    ($(#[$doc:meta])* $name:ident, $features:expr, $enable:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(());

        impl $crate::simd::Token for $name {
            #[inline(always)]
            fn detect(cpu: $crate::cpu::Cpu) -> Option<Self> {
                cpu.has($features).then_some(Self(()))
            }

            #[inline(always)]
            fn vectorize<R>(self, work: impl FnOnce() -> R) -> R {
                #[target_feature(enable = $enable)]
                unsafe fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    $crate::simd::align_stack();
                    work()
                }
                // SAFETY: `self` proves that detection found these features.
                unsafe { enabled(work) }
            }
        }
    };
}
#[allow(unused_imports)]
pub(crate) use token;

/// Defines methods of a token whose bodies are intrinsics of that token's instruction set.
macro_rules! intrinsics {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident $(<$(const $constant:ident: $kind:ty),+>)?
        ($token:ident $(, $argument:ident: $type:ty)*) -> $result:ty $body:block)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[allow(unused_unsafe)]
        $vis fn $name $(<$(const $constant: $kind),+>)? ($token $(, $argument: $type)*) -> $result {
            // SAFETY: the token proves that the processor has these instructions, and they take
            // and return values, not pointers.
            unsafe { $body }
        }
    )*};
}
pub(crate) use intrinsics;

/// Vectors of 32-bit words, for ChaCha and Salsa. Four neighbouring words are a quad.
pub trait Words: Token {
    type Vector: Pod;
    const LANES: usize = size_of::<Self::Vector>() / 4;

    fn splat(self, word: u32) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Rotates each word left. `RIGHT` is `32 - LEFT`, which stable Rust cannot work out itself.
    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: Self::Vector) -> Self::Vector;
    /// In each quad, word `i` of the result is word `(i + BY) % 4`. `BY` is 1, 2 or 3.
    fn turn<const BY: i32>(self, a: Self::Vector) -> Self::Vector;
    /// Transposes the 4 x 4 matrix of words that the four vectors have in each quad.
    fn transpose_words(self, rows: [Self::Vector; 4]) -> [Self::Vector; 4];
    /// Reorders quads so that memory holds quad 0 of each of the four vectors, then quad 1, ...
    fn interleave_quads(self, rows: [Self::Vector; 4]) -> [Self::Vector; 4];

    /// Returns `a`, and asks the compiler to compute pinned values in the order of their pins.
    #[inline(always)]
    fn pin(self, a: Self::Vector) -> Self::Vector {
        a
    }

    #[inline(always)]
    fn vector_from(self, word: impl Fn(usize) -> u32) -> Self::Vector {
        let mut vector: Self::Vector = bytemuck::Zeroable::zeroed();
        let words: &mut [u32] = bytemuck::cast_slice_mut(core::slice::from_mut(&mut vector));
        for lane in 0..Self::LANES {
            words[lane] = word(lane);
        }
        vector
    }
}

/// Vectors of 64-bit integers, for Poly1305.
pub trait Longs: Token {
    type Vector: Pod;
    const LANES: usize = size_of::<Self::Vector>() / 8;

    fn splat(self, long: u64) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn shift_left(self, a: Self::Vector, bits: u32) -> Self::Vector;
    fn shift_right(self, a: Self::Vector, bits: u32) -> Self::Vector;
    /// Multiplies lanes that are below 2^32.
    fn multiply(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Parts consecutive 16-byte blocks into their low and their high halves. Lanes 0, 2, 4, ...
    /// get the blocks of the first vector, and lanes 1, 3, 5, ... those of the second.
    fn unzip(self, blocks: [Self::Vector; 2]) -> [Self::Vector; 2];
}

/// The same vectors as bytes, for hex and base64. Sixteen neighbouring bytes are a quad, as in
/// [`Words`]. The methods that have a body here have the right one for a vector of at most one quad.
///
/// AVX-512 is left out. Its comparisons give masks, which the compiler then puts on loads, and a
/// load under a secret mask need not take constant time.
pub trait Bytes: Longs {
    fn add_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Ones in each byte that is among the `count` from `first`, which must all be below 128.
    fn within(self, a: Self::Vector, first: u8, count: u8) -> Self::Vector;
    /// In each quad, byte `i` of the result is byte `order[i]`.
    fn shuffle(self, a: Self::Vector, order: &[u8; 16]) -> Self::Vector;

    /// Deals out the words of `a`, so that each quad starts with the next `words` of them.
    #[inline(always)]
    fn deal(self, a: Self::Vector, _words: usize) -> Self::Vector {
        a
    }

    /// The reverse: the first `words` of each quad, one after another.
    #[inline(always)]
    fn gather(self, a: Self::Vector, _words: usize) -> Self::Vector {
        a
    }
}

/// Vectors of 64-bit integers, for Argon2. Two neighbouring integers are a pair.
pub trait Pairs: Token {
    type Vector: Pod;
    const PAIRS: usize = size_of::<Self::Vector>() / 16;

    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The full products of the low 32 bits of each lane, for two vectors at once.
    fn multiply_low(self, a: [Self::Vector; 2], b: [Self::Vector; 2]) -> [Self::Vector; 2];
    /// Rotates each integer right. `BITS` is 16, 24, 32 or 63.
    fn rotate_right<const BITS: i32>(self, a: Self::Vector) -> Self::Vector;
    /// In each pair, the second integer of `a` and then the first of `b`.
    fn straddle(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Transposes the square matrix of pairs that each `PAIRS` neighbouring vectors make.
    #[inline(always)]
    fn transpose_pairs(self, rows: [Self::Vector; 4]) -> [Self::Vector; 4] {
        const { assert!(Self::PAIRS == 1) };
        rows
    }
}

/// Starts to bring the cache line at `address` near. It need not be valid.
#[inline(always)]
#[allow(unused_variables)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast())
    };
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every 64-bit Arm processor has the instruction, and it cannot fault.
    unsafe {
        core::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags))
    };
}

/// Evaluates `$work` with `$isa` bound to the widest token that `$cpu` has, compiled for it.
/// `x86` narrows the choice there.
macro_rules! with_widest {
    ($cpu:expr, |$isa:ident| $work:expr) => {
        $crate::simd::with_widest!($cpu, x86 = [Avx512, Avx2, Sse], |$isa| $work)
    };
    ($cpu:expr, x86 = [$($x86:ident),+], |$isa:ident| $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        let result = $crate::simd::with_widest!($cpu, |$isa| $work, $($x86),+);
        #[cfg(target_arch = "aarch64")]
        let result = $crate::simd::with_widest!($cpu, |$isa| $work, Neon);
        #[cfg(target_feature = "simd128")]
        let result = $crate::simd::with_widest!($cpu, |$isa| $work, Simd128);
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
        let result = $crate::simd::with_widest!($cpu, |$isa| $work, Portable);
        result
    }};
    ($cpu:expr, |$isa:ident| $work:expr, $($token:ident),+) => {
        $(if let Some($isa) = <$crate::simd::$token as $crate::simd::Token>::detect($cpu) {
            $crate::simd::Token::vectorize($isa, #[inline(always)] || $work)
        } else)+ {
            let $isa = $crate::simd::Portable;
            $crate::simd::Token::vectorize($isa, #[inline(always)] || $work)
        }
    };
}
pub(crate) use with_widest;
