//! The SHA-256 instructions of x86. A vector is four words, the first in its lowest lane.

use super::{intrinsics, token};
use crate::cpu::feature;
use bytemuck::cast;
use core::arch::x86_64::*;

token!(ShaNi, feature::SHA, "sha,ssse3");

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
