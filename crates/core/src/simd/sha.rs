//! The rounds of SHA-2 on x86-64.

use super::{Avx2, intrinsics, token};
use crate::cpu::feature;
use bytemuck::cast;
use core::arch::x86_64::*;

token!(
    /// The SHA-256 instructions. A vector is four words, the first in its lowest lane.
    ShaNi,
    feature::SHA,
    "sha,ssse3"
);

impl ShaNi {
    intrinsics! {
        pub fn add(self, a: __m128i, b: __m128i) -> __m128i { _mm_add_epi32(a, b) }

        pub fn swap_bytes(self, words: __m128i) -> __m128i {
            _mm_shuffle_epi8(words, cast([3u8, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12]))
        }

        /// `W[t]` to `W[t + 3]`, from the 16 words before them.
        pub fn next_words(self, w: [__m128i; 4]) -> __m128i {
            let seven_back = _mm_alignr_epi8::<4>(w[3], w[2]);
            _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(w[0], w[1]), seven_back), w[3])
        }

        /// `v` is `[f, e, b, a]` and `[h, g, d, c]`, and `sums` is `W + K`. An instruction does two
        /// rounds, after which the first vector is what the second must be.
        pub fn four_rounds(self, v: [__m128i; 2], sums: __m128i) -> [__m128i; 2] {
            let halfway = _mm_sha256rnds2_epu32(v[1], v[0], sums);
            [_mm_sha256rnds2_epu32(v[0], halfway, _mm_shuffle_epi32::<0b11_10>(sums)), halfway]
        }
    }
}

/// SHA-512's working variables `a` to `h`, and then `b ^ c`, which is the last round's `a ^ b`.
pub type Sha512Variables = [u64; 9];

impl Avx2 {
    /// Step 3 of FIPS 180-4, section 6.4.2, given `W[t] + K[t]`.
    ///
    /// The round keeps every integer unit busy, so the order of its instructions decides its speed.
    /// On Zen 3 the compiler's order measured 0.8 of OpenSSL, and this one 1.0.
    #[inline(always)]
    pub fn sha512_round(self, v: Sha512Variables, sum: u64) -> Sha512Variables {
        let [a, b, c, mut d, e, f, g, h, b_xor_c] = v;
        let (t, a_xor_b): (u64, u64);
        // SAFETY: the token proves BMI2, which has `rorx`. Only the registers named are touched.
        unsafe {
            core::arch::asm!(
                // x = Ch(e, f, g) = g ^ (e & (f ^ g)), and s = Sigma1(e).
                "mov  {x}, {f}",
                "xor  {x}, {g}",
                "rorx {s}, {e}, 14",
                "rorx {r}, {e}, 18",
                "and  {x}, {e}",
                "xor  {s}, {r}",
                "rorx {r}, {e}, 41",
                "xor  {x}, {g}",
                "xor  {s}, {r}",
                // t = T1, and d is the next e.
                "add  {t}, {x}",
                "add  {t}, {s}",
                "add  {d}, {t}",
                // m = Maj(a, b, c) = b ^ ((a ^ b) & (b ^ c)), and s = Sigma0(a).
                "rorx {s}, {a}, 28",
                "rorx {r}, {a}, 34",
                "mov  {x}, {a}",
                "xor  {x}, {b}",
                "xor  {s}, {r}",
                "rorx {r}, {a}, 39",
                "and  {m}, {x}",
                "xor  {s}, {r}",
                "xor  {m}, {b}",
                // t = T1 + T2, the next a.
                "add  {t}, {m}",
                "add  {t}, {s}",
                a = in(reg) a, b = in(reg) b, e = in(reg) e, f = in(reg) f, g = in(reg) g,
                d = inout(reg) d, t = inout(reg) h.wrapping_add(sum) => t,
                m = inout(reg) b_xor_c => _, x = out(reg) a_xor_b, r = out(reg) _, s = out(reg) _,
                options(nomem, nostack),
            );
        }
        [t, a, b, c, d, e, f, g, a_xor_b]
    }
}
