//! SHA-512's compression (FIPS 180-4, section 6.4.2), for long messages on x86-64.
//!
//! A block's message schedule does not depend on the blocks before it. So each lane of a vector
//! makes the schedule of one block, while the integer units run the rounds of the batch before.
//! RustCrypto's loop measured 0.63 to 0.85 of OpenSSL's speed. It still does short messages, the ends of
//! long ones, and everything on other processors.

use super::function::{self, Hasher};
use crate::cpu::Cpu;
use crate::memory::Input;
use crate::scrub::depth::LONG_HASH_BYTES;
use crate::simd::{Avx2, Avx512, Longs, Sha512Variables, Token, Words};
use bytemuck::{Zeroable, cast, cast_ref};
use core::array::from_fn;

const LANES: usize = 4;
const BATCH_BYTES: usize = 128 * LANES;

type Vector = <Avx2 as Words>::Vector;
type Lanes = [u64; LANES];
type Schedule = [Vector; 80];

#[rustfmt::skip]
pub const K: [u64; 80] = [
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
];

#[inline(always)]
pub fn feed<D: Hasher>(cpu: Cpu, hasher: &mut D, input: Input) {
    // The first batch has no rounds to hide its schedule behind, so two or three are no gain.
    match Avx2::detect(cpu).filter(|_| input.len() >= LONG_HASH_BYTES) {
        Some(isa) => function::feed_batches(hasher, input, BATCH_BYTES, |h, batches| {
            compress(cpu, isa, h, batches)
        }),
        None => function::feed(hasher, input),
    }
}

/// With AVX-512 the vectors stay as wide, and the compiler gains rotations and XORs of three.
#[rustfmt::skip]
fn compress(cpu: Cpu, isa: Avx2, mut h: [u64; 8], batches: Input) -> [u64; 8] {
    match Avx512::detect(cpu) {
        Some(wider) => wider.vectorize(#[inline(always)] || compress_batches(isa, &mut h, batches)),
        None => isa.vectorize(#[inline(always)] || compress_batches(isa, &mut h, batches)),
    }
    h
}

#[inline(always)]
fn compress_batches(isa: Avx2, h: &mut [u64; 8], mut input: Input) {
    let mut scratch: [Schedule; 3] = Zeroable::zeroed();
    // `now` and `next` hold `W + K`.
    let [w, now, next] = &mut scratch;
    let (mut now, mut next) = (now, next);

    let Some(mut batch) = input.take(BATCH_BYTES) else { return };
    for t in (0..80).step_by(4) {
        schedule(isa, batch, w, now, t);
    }
    loop {
        // After the last batch, its schedule is made again and not used.
        let following = input.take(BATCH_BYTES);
        batch = following.unwrap_or(batch);
        input.prefetch(BATCH_BYTES);
        let mut t = 0;
        for lane in 0..LANES {
            let mut v = [h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], h[1] ^ h[2]];
            for sums in cast_ref::<_, [[Lanes; 16]; 5]>(now) {
                // Written out, so that the variables are renamed and never moved.
                v = four_rounds(isa, v, &sums[..4], lane);
                v = four_rounds(isa, v, &sums[4..8], lane);
                v = four_rounds(isa, v, &sums[8..12], lane);
                v = four_rounds(isa, v, &sums[12..], lane);
                schedule(isa, batch, w, next, t);
                t += 4;
            }
            for i in 0..8 {
                h[i] = h[i].wrapping_add(v[i]);
            }
        }
        if following.is_none() {
            break;
        }
        (now, next) = (next, now);
    }
    // The schedules give the message away.
    bytemuck::fill_zeroes(&mut scratch);
    core::hint::black_box(&scratch);
}

#[inline(always)]
fn four_rounds(isa: Avx2, v: Sha512Variables, sums: &[Lanes], lane: usize) -> Sha512Variables {
    let v = isa.sha512_round(v, sums[0][lane]);
    let v = isa.sha512_round(v, sums[1][lane]);
    let v = isa.sha512_round(v, sums[2][lane]);
    isa.sha512_round(v, sums[3][lane])
}

/// Step 1: makes four words of `w` for each block of `batch`, and their `sums` with `K`.
#[inline(always)]
fn schedule(isa: Avx2, batch: Input, w: &mut Schedule, sums: &mut Schedule, start: usize) {
    // One check here spares one for each word.
    assert!(start <= 76);
    for i in 0..4 {
        let t = start + i;
        w[t] = if start < 16 {
            cast::<Lanes, _>(from_fn(|lane| u64::from_be(batch.read(128 * lane + 8 * t))))
        } else {
            let (s0, s1) = (sigma(isa, w[t - 15], [1, 8, 7]), sigma(isa, w[t - 2], [19, 61, 6]));
            add(isa, add(isa, w[t - 16], s0), add(isa, w[t - 7], s1))
        };
        sums[t] = add(isa, w[t], cast([K[t]; LANES]));
    }
}

#[inline(always)]
fn add(isa: Avx2, a: Vector, b: Vector) -> Vector {
    Longs::add(isa, a, b)
}

/// The sum of two rotations and a shift, all to the right.
#[inline(always)]
fn sigma(isa: Avx2, x: Vector, [first, second, shift]: [u32; 3]) -> Vector {
    let first = isa.or(isa.shift_right(x, first), isa.shift_left(x, 64 - first));
    let second = isa.or(isa.shift_right(x, second), isa.shift_left(x, 64 - second));
    isa.xor(isa.xor(first, second), isa.shift_right(x, shift))
}
