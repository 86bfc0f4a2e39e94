//! SHA-256's compression (FIPS 180-4, section 6.2.2), for long messages on x86-64.
//!
//! RustCrypto's loop uses the same instructions, but must be given a copy of the caller's bytes.
//! That measured 4 to 6% slower than OpenSSL, with pieces of any size. This one reads them in place.

use super::function::{self, Hasher};
use super::sha512;
use crate::cpu::Cpu;
use crate::memory::Input;
use crate::scrub::depth::LONG_HASH_BYTES;
use crate::simd::{ShaNi, Token};
use bytemuck::cast;

/// The same cube roots as SHA-512's, to 32 bits (section 4.2.2).
const K: [[u32; 4]; 16] = {
    let (mut k, mut t) = ([[0; 4]; 16], 0);
    while t < 64 {
        k[t / 4][t % 4] = (sha512::K[t] >> 32) as u32;
        t += 1;
    }
    k
};

#[inline(always)]
pub fn feed<D: Hasher>(cpu: Cpu, hasher: &mut D, input: Input) {
    // For less, saving and restoring the crate's state costs more than the copy.
    match ShaNi::detect(cpu).filter(|_| input.len() >= LONG_HASH_BYTES) {
        Some(isa) => {
            function::feed_batches(hasher, input, 64, |h, blocks| compress(isa, h, blocks))
        }
        None => function::feed(hasher, input),
    }
}

#[rustfmt::skip]
fn compress(isa: ShaNi, h: [u32; 8], blocks: Input) -> [u32; 8] {
    isa.vectorize(#[inline(always)] || compress_blocks(isa, h, blocks))
}

#[inline(always)]
fn compress_blocks(isa: ShaNi, [a, b, c, d, e, f, g, h]: [u32; 8], mut input: Input) -> [u32; 8] {
    let mut state = cast([f, e, b, a, h, g, d, c]);
    while let Some(block) = input.take(64) {
        let mut w = [0, 16, 32, 48].map(|at| isa.swap_bytes(block.read(at)));
        let mut v = state;
        for t in 0..12 {
            v = isa.four_rounds(v, isa.add(w[0], cast(K[t])));
            w = [w[1], w[2], w[3], isa.next_words(w)];
        }
        for t in 12..16 {
            v = isa.four_rounds(v, isa.add(w[t - 12], cast(K[t])));
        }
        state = [isa.add(state[0], v[0]), isa.add(state[1], v[1])];
    }
    let [f, e, b, a, h, g, d, c]: [u32; 8] = cast(state);
    [a, b, c, d, e, f, g, h]
}
