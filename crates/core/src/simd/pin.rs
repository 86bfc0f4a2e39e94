//! Empty assembly that takes a value and gives it back. The compiler keeps such statements in their
//! order, and so must compute their values in that order too. Left alone, it finishes one chain of
//! dependent instructions before it starts the next, to save registers.

use core::arch::asm;
use core::arch::x86_64::{__m128i, __m256i, __m512i};

macro_rules! pin {
    ($name:ident, $vector:ty, $register:ident, $feature:literal) => {
        #[inline]
        #[target_feature(enable = $feature)]
        pub fn $name(mut a: $vector) -> $vector {
            // SAFETY: the assembly is empty.
            unsafe {
                asm!("/* {} */", inout($register) a, options(nomem, nostack, preserves_flags))
            };
            a
        }
    };
}

pin!(pin_128, __m128i, xmm_reg, "sse2");
pin!(pin_256, __m256i, ymm_reg, "avx");
pin!(pin_512, __m512i, zmm_reg, "avx512f");
