//! The sets of processor features among which the kernels choose.

use fleetcipher_core::cpu::feature::*;
use fleetcipher_core::cpu::{Cpu, Level};

#[derive(Clone, Copy, PartialEq)]
pub struct Target {
    pub name: &'static str,
    pub features: u32,
}

impl Target {
    pub const PORTABLE: Self = Self { name: "portable", features: 0 };

    /// The plain names have no AES instructions.
    pub const ALL: [Self; 11] = [
        Self::PORTABLE,
        Self { name: "neon", features: NEON },
        Self { name: "neon+aes", features: NEON | AES },
        Self { name: "ssse3", features: SSSE3 },
        Self { name: "ssse3+aes", features: SSSE3 | AES },
        Self { name: "ssse3+aes+sha", features: SSSE3 | AES | SHA },
        Self { name: "avx2", features: SSSE3 | AVX2 },
        Self { name: "avx2+aes", features: SSSE3 | AVX2 | AES },
        Self { name: "avx2+vaes", features: SSSE3 | AVX2 | AES | VAES },
        Self { name: "avx512+aes", features: SSSE3 | AVX2 | AES | AVX512 },
        // Every feature, so that the emulator also runs the SHA instructions.
        Self {
            name: "avx512+vaes+ifma",
            features: SSSE3 | AVX2 | AES | AVX512 | VAES | IFMA | SHA,
        },
    ];

    /// The `level` of a header that allows these features and no others.
    pub fn level(&self) -> u32 {
        Level::Avx512 as u32 | !self.features << 8
    }

    pub fn is_detected(&self) -> bool {
        Cpu::detect(self.level()).has(self.features)
    }
}
