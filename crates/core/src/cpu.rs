//! What the processor can do. A [`Cpu`] comes only from detection, and the tokens that unlock each
//! instruction set in [`crate::simd`] come only from a `Cpu`.

/// The steps by which a caller can cap the instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Portable = 0,
    /// Arm's NEON, or WebAssembly's simd128.
    Neon = 1,
    Sse = 2,
    Avx2 = 3,
    Avx512 = 4,
}

/// Features, as bits. Each implies the vector width that its instructions need.
pub mod feature {
    /// NEON on Arm, simd128 in WebAssembly.
    pub const NEON: u32 = 1;
    pub const SSSE3: u32 = 1 << 1;
    /// AES-NI with PCLMULQDQ and SSE4.1, or Arm's AES with PMULL.
    pub const AES: u32 = 1 << 2;
    /// AVX2 with BMI2.
    pub const AVX2: u32 = 1 << 3;
    /// VAES with VPCLMULQDQ.
    pub const VAES: u32 = 1 << 4;
    /// AVX-512 F, BW, DQ and VL.
    pub const AVX512: u32 = 1 << 5;
    pub const IFMA: u32 = 1 << 6;
    /// The SHA extensions of x86, with SSSE3.
    pub const SHA: u32 = 1 << 7;
    /// Arm's flag for data-independent timing.
    pub const DIT: u32 = 1 << 8;
    /// An x86 processor on which adding vectors takes two cycles, and not one: Zen 5.
    pub const SLOW_VECTORS: u32 = 1 << 9;
}

use feature::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cpu(u32);

impl Cpu {
    /// The features of this processor that `limit`, the `level` of a frame's header, allows.
    #[inline]
    pub fn detect(limit: u32) -> Self {
        let allowed = match limit & 0xff {
            0 => 0,
            1 if cfg!(target_arch = "x86_64") => 0,
            1 | 2 => NEON | SSSE3 | AES | SHA,
            3 => NEON | SSSE3 | AES | SHA | AVX2 | VAES,
            _ => !0,
        } & !(limit >> 8);
        Self(crate::simd::features() & allowed)
    }

    #[inline(always)]
    pub fn has(self, features: u32) -> bool {
        // A WebAssembly module has one instruction set. Saying so here, as a constant, keeps the
        // code for others out of it.
        let present = if cfg!(target_arch = "wasm32") { crate::simd::features() } else { self.0 };
        present & features == features
    }

    /// The same processor with `features` left unused.
    pub fn without(self, features: u32) -> Self {
        Self(self.0 & !features)
    }

    pub fn level(self) -> Level {
        [(AVX512, Level::Avx512), (AVX2, Level::Avx2), (SSSE3, Level::Sse), (NEON, Level::Neon)]
            .into_iter()
            .find_map(|(features, level)| self.has(features).then_some(level))
            .unwrap_or(Level::Portable)
    }
}
