//! A keystream and Poly1305 over the same data, in one pass through memory.

use super::{Core, Stream};
use crate::cpu::Cpu;
use crate::memory::{Data, Input};
use crate::poly1305::Poly1305;
use crate::simd::{self, Words};

/// Little enough that the second of the two still finds it in the cache.
const PIECE_BYTES: usize = 64 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

/// Applies the keystream to `data`, and passes the ciphertext to `mac` by way of `update`.
#[inline(always)]
pub fn xor_and_authenticate<C: Core>(
    stream: &mut Stream,
    mac: &mut Poly1305,
    update: fn(&mut Poly1305, Cpu, Input),
    cpu: Cpu,
    direction: Direction,
    mut data: Data,
) {
    if let Some(isa) = stitching_token(cpu)
        && data.len() > stream.unused() + lead(isa, direction)
    {
        let ciphertext = stitched::<C, _>(isa, stream, mac, direction, &mut data);
        update(mac, cpu, ciphertext);
    }
    while !data.is_empty() {
        let mut piece = data.take_up_to(stream.unused() + PIECE_BYTES);
        if direction == Direction::Decrypt {
            update(mac, cpu, piece.input());
        }
        stream.xor::<C>(cpu, piece.reborrow());
        if direction == Direction::Encrypt {
            update(mac, cpu, piece.written());
        }
    }
}

/// With AVX2 and in WebAssembly, the rounds keep the vector units full and the integer units idle.
/// There scalar Poly1305 between the rounds costs less than any Poly1305 after them.
#[inline(always)]
fn stitching_token(cpu: Cpu) -> Option<impl Words> {
    #[cfg(target_arch = "x86_64")]
    return <simd::Avx2 as simd::Token>::detect(cpu)
        .filter(|_| !cpu.has(crate::cpu::feature::AVX512));
    #[cfg(target_feature = "simd128")]
    return <simd::Simd128 as simd::Token>::detect(cpu);
    #[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
    <simd::Portable as simd::Token>::detect(cpu).filter(|_| false)
}

/// How far the MAC reads beyond what is done. Encrypting, it takes what is written already.
/// Decrypting, it must read a batch before that is overwritten.
#[inline(always)]
fn lead<S: Words>(_isa: S, direction: Direction) -> usize {
    if direction == Direction::Decrypt { 64 * S::LANES } else { 0 }
}

/// Does the start of `data` and splits it off. Returns the ciphertext that `mac` has yet to take in.
/// When decrypting, a last partial batch is left to the caller.
#[inline(always)]
fn stitched<'a, C: Core, S: Words>(
    isa: S,
    stream: &mut Stream,
    mac: &mut Poly1305,
    direction: Direction,
    data: &mut Data<'a>,
) -> Input<'a> {
    let (head, lead) = (stream.unused(), lead(isa, direction));
    let (mut ciphertext, left) = match direction {
        Direction::Encrypt => (data.written(), 0),
        Direction::Decrypt => (data.input(), (data.len() - head) % lead),
    };
    let mut part = data.take_up_to(data.len() - left);
    ciphertext = ciphertext.take_up_to(part.len());

    isa.vectorize(
        #[inline(always)]
        move || {
            // A batch is 32 or 16 blocks of the MAC. They spread over the gaps in ten double rounds,
            // and any that find no gap go first. V8 is a fifth faster with them at the end of each round.
            let gaps: &[usize] = if S::LANES > 4 { &[0, 1, 2] } else { &[1, 3] };
            let gap_bytes = 16 * gaps.len() * stream.double_rounds() as usize;
            let mut horner = mac.horner();
            if direction == Direction::Decrypt {
                horner.take_all(ciphertext.take_up_to(head), 1);
            }
            while stream.use_spare(isa, &mut part) {
                let mut blocks = ciphertext.take_up_to(ciphertext.len() - part.len() + lead);
                horner.take_all(blocks.take_up_to(blocks.len().saturating_sub(gap_bytes)), 1);
                stream.make_more::<C, S>(
                    isa,
                    &mut part,
                    0,
                    #[inline(always)]
                    |gap| {
                        if gaps.contains(&gap) {
                            horner.take_one(&mut blocks, 1);
                        }
                    },
                );
            }
            mac.resume(horner);
            ciphertext
        },
    )
}
