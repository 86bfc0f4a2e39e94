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
    if let Some(isa) = stitching_token(cpu) {
        stitched::<C, _>(isa, stream, mac, cpu, direction, &mut data);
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

/// Does the whole batches at the start of `data`, if there are several, and splits them off.
#[inline(always)]
fn stitched<C: Core, S: Words>(
    isa: S,
    stream: &mut Stream,
    mac: &mut Poly1305,
    cpu: Cpu,
    direction: Direction,
    data: &mut Data,
) {
    let (batch_bytes, head) = (64 * S::LANES, stream.unused());
    let batches = data.len().saturating_sub(head) / batch_bytes;
    if batches < 2 {
        return;
    }
    let mut part = data.take_up_to(head + batches * batch_bytes);

    // Encrypting, the MAC follows a batch behind. Decrypting, it reads a batch before that is written.
    let (mut ciphertext, lead) = match direction {
        Direction::Encrypt => (part.written(), batch_bytes),
        Direction::Decrypt => (part.input(), 0),
    };
    if direction == Direction::Decrypt {
        mac.update_zero_padded(cpu, ciphertext.take_up_to(head));
    }
    stream.xor::<C>(cpu, part.take_up_to(head + lead));

    isa.vectorize(
        #[inline(always)]
        || {
            // A batch is 32 or 16 blocks of the MAC. They spread over the gaps in ten double rounds,
            // and any that find no gap go first.
            let gaps = if S::LANES > 4 { 3 } else { 2 };
            let early_bytes =
                batch_bytes.saturating_sub(16 * gaps * stream.double_rounds() as usize);
            let mut horner = mac.horner();
            while let Some(batch) = part.take(batch_bytes)
                && let Some(mut blocks) = ciphertext.take(batch_bytes)
            {
                horner.take_all(blocks.take_up_to(early_bytes), 1);
                stream.xor_batch::<C, S>(
                    isa,
                    batch,
                    #[inline(always)]
                    |gap| {
                        if gap < gaps {
                            horner.take_one(&mut blocks, 1);
                        }
                    },
                );
            }
            mac.resume(horner);
        },
    );
    mac.update_zero_padded(cpu, ciphertext);
}
