//! The AES rounds of one update. They do not depend on each other, so a processor without AES
//! instructions does them all as one bitsliced round.

use crate::aes::planes::{eight, mix_columns, substitute_and_shift, transpose};
use crate::aes::sbox::AFFINE_CONSTANT;
use crate::simd::Portable;
use crate::simd::block::{AesRounds, Blocks};

pub trait Rounds: Blocks {
    /// Replaces each `s[i]` by `AESRound(s[i - 1], s[i])`, around a ring of at most eight.
    #[inline(always)]
    fn chain<const N: usize>(self, s: &mut [Self::Vector; N]) {
        bitsliced_chain(self, s);
    }
}

impl<S: AesRounds> Rounds for S {
    #[inline(always)]
    fn chain<const N: usize>(self, s: &mut [S::Vector; N]) {
        let last = s[N - 1];
        for i in (1..N).rev() {
            s[i] = self.round(s[i - 1], s[i]);
        }
        s[0] = self.round(last, s[0]);
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
impl Rounds for crate::simd::block::Baseline {}
impl Rounds for Portable {}

/// The state stays in plain blocks. Leaving it bitsliced would save only one transposition, since
/// the keystream needs the other, and moving the bits of every plane around the ring and slicing
/// the message cost nearly as many operations.
///
/// Out of line: the round needs every register, so inlining it would gain nothing.
#[inline(never)]
fn bitsliced_chain<S: Blocks, const N: usize>(isa: S, s: &mut [S::Vector; N]) {
    isa.vectorize(
        #[inline(always)]
        || {
            let planes = transpose(isa, eight!(|i| if i < N { s[i % N] } else { isa.zero() }));
            let planes = mix_columns(isa, substitute_and_shift::<S, false>(isa, planes));
            let blocks = transpose(isa, planes);
            // MixColumns leaves a column of four equal bytes as it is.
            let constant = isa.constant(&[AFFINE_CONSTANT; 16]);
            for i in 0..N {
                s[i] = isa.xor(isa.xor(s[i], constant), blocks[(i + N - 1) % N]);
            }
        },
    );
}
