//! A keystream and Poly1305 over the same data, in one pass through memory.

use super::{Core, Stream};
use crate::cpu::Cpu;
use crate::memory::{Data, Input};
use crate::poly1305::Poly1305;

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
    #[cfg(target_arch = "x86_64")]
    stitched::<C>(stream, mac, cpu, direction, &mut data);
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

/// Does the whole batches at the start of `data`, and splits them off, if AVX2 is the widest there is.
///
/// There the rounds keep the vector units full and the integer units idle, so scalar Poly1305
/// between the rounds costs less than vector Poly1305 after them.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn stitched<C: Core>(
    stream: &mut Stream,
    mac: &mut Poly1305,
    cpu: Cpu,
    direction: Direction,
    data: &mut Data,
) {
    use crate::cpu::feature::AVX512;
    use crate::simd::{Avx2, Token};
    const BATCH_BYTES: usize = 512;

    let head = stream.unused();
    let batches = data.len().saturating_sub(head) / BATCH_BYTES;
    let Some(isa) = Avx2::detect(cpu).filter(|_| batches >= 2 && !cpu.has(AVX512)) else { return };
    let mut part = data.take_up_to(head + batches * BATCH_BYTES);

    // Encrypting, the MAC follows a batch behind. Decrypting, it reads a batch before that is written.
    let (mut ciphertext, lead) = match direction {
        Direction::Encrypt => (part.written(), BATCH_BYTES),
        Direction::Decrypt => (part.input(), 0),
    };
    if direction == Direction::Decrypt {
        mac.update_zero_padded(cpu, ciphertext.take_up_to(head));
    }
    stream.xor::<C>(cpu, part.take_up_to(head + lead));

    isa.vectorize(
        #[inline(always)]
        || {
            let mut local = *mac;
            while let Some(batch) = part.take(BATCH_BYTES)
                && let Some(blocks) = ciphertext.take(BATCH_BYTES)
            {
                // Three blocks go beside each double round, and the rest before them. The mask does
                // nothing but spare a bounds check.
                let mut at = 0;
                while at < BATCH_BYTES - 16 * 3 * stream.double_rounds() as usize {
                    local.update_block(blocks.read(at));
                    at += 16;
                }
                stream.xor_batch::<C, _>(
                    isa,
                    batch,
                    #[inline(always)]
                    || {
                        local.update_block(blocks.read(at & (BATCH_BYTES - 16)));
                        at += 16;
                    },
                );
            }
            *mac = local;
        },
    );
    mac.update_zero_padded(cpu, ciphertext);
}
