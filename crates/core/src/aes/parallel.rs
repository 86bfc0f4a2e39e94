//! The modes whose blocks are independent. Each has one body, which runs on batches of the widest
//! vectors and then on the single blocks that remain.

use super::backend::{Aes, BATCH, Backend, with_narrow, with_wide};
use super::cmac::double;
use super::schedule::RoundKeys;
use crate::cpu::Cpu;
use crate::memory::{Data, Input};
use crate::simd::block::{Block, Blocks};
use bytemuck::{Zeroable, cast, cast_slice_mut};

pub trait Parallel {
    /// `data` is a whole number of batches of `N` vectors.
    fn run<S: Blocks, const N: usize>(&mut self, isa: S, aes: &impl Aes<S, N>, data: Data);
}

/// Runs `mode` on the whole blocks of `data`.
#[inline(never)]
pub fn run<const INVERSE: bool>(
    cpu: Cpu,
    keys: &RoundKeys,
    mut mode: impl Parallel,
    mut data: Data,
) {
    if data.len() >= 16 * BATCH {
        with_wide!(cpu, |isa| {
            mode.run(isa, &isa.batched::<INVERSE>(keys), take_batches(isa, &mut data));
        });
    }
    if data.len() >= 16 {
        let blocks = data.take_up_to(data.len() & !15);
        run_singly::<INVERSE>(cpu, keys, mode, blocks);
    }
}

#[inline(always)]
fn run_singly<const INVERSE: bool>(
    cpu: Cpu,
    keys: &RoundKeys,
    mut mode: impl Parallel,
    data: Data,
) {
    with_narrow!(cpu, |isa| mode.run(isa, &isa.single::<INVERSE>(keys), data));
}

#[inline(always)]
pub fn take_batches<'a, S: Blocks>(_isa: S, data: &mut Data<'a>) -> Data<'a> {
    data.take_up_to(data.len() - data.len() % (BATCH * S::BYTES))
}

/// Lets a stream mode that works on whole blocks take data of any length.
#[inline(always)]
pub fn with_last_block_padded(mut data: Data, mut mode: impl FnMut(Data)) {
    mode(data.take_up_to(data.len() & !15));
    if !data.is_empty() {
        let mut block: Block = data.input().read_padded();
        mode(Data::in_place(&mut block));
        data.write_truncated(block);
    }
}

/// Writes the input of `batch` plus `keystream`.
#[inline(always)]
pub fn xor_batch<S: Blocks, const N: usize>(isa: S, batch: &mut Data, keystream: [S::Vector; N]) {
    for i in 0..N {
        batch.write(i * S::BYTES, isa.xor(batch.read(i * S::BYTES), keystream[i]));
    }
}

pub struct Ecb;

impl Parallel for Ecb {
    #[inline(always)]
    fn run<S: Blocks, const N: usize>(&mut self, _isa: S, aes: &impl Aes<S, N>, mut data: Data) {
        while let Some(mut batch) = data.take(N * S::BYTES) {
            batch.write(0, aes.apply(batch.read(0)));
        }
    }
}

/// For each block in vector `i` of `batch`, the block before it. `chain` comes before them all.
#[inline(always)]
fn preceding<S: Blocks>(isa: S, chain: Block, batch: Input, i: usize) -> S::Vector {
    if i == 0 { isa.prepend(chain, batch.read(0)) } else { batch.read(i * S::BYTES - 16) }
}

/// Holds the last block of ciphertext.
pub struct CbcDecrypt<'a>(pub &'a mut Block);

impl Parallel for CbcDecrypt<'_> {
    #[inline(always)]
    fn run<S: Blocks, const N: usize>(&mut self, isa: S, aes: &impl Aes<S, N>, mut data: Data) {
        let mut chain = *self.0;
        while let Some(mut batch) = data.take(N * S::BYTES) {
            let decrypted = aes.apply(batch.read(0));
            let last = batch.read(batch.len() - 16);
            // Backwards, so that no ciphertext is overwritten before it is needed.
            for i in (0..N).rev() {
                let previous = preceding(isa, chain, batch.input(), i);
                batch.write(i * S::BYTES, isa.xor(decrypted[i], previous));
            }
            chain = last;
        }
        *self.0 = chain;
    }
}

/// Holds the last block of ciphertext.
pub struct CfbDecrypt<'a>(pub &'a mut Block);

impl Parallel for CfbDecrypt<'_> {
    #[inline(always)]
    fn run<S: Blocks, const N: usize>(&mut self, isa: S, aes: &impl Aes<S, N>, mut data: Data) {
        while let Some(mut batch) = data.take(N * S::BYTES) {
            let mut previous = [isa.zero(); N];
            for i in 0..N {
                previous[i] = preceding(isa, *self.0, batch.input(), i);
            }
            *self.0 = batch.read(batch.len() - 16);
            xor_batch(isa, &mut batch, aes.apply(previous));
        }
    }
}

/// Each byte needs the encryption of the 16 bytes of ciphertext before it, which `chain` begins.
pub fn cfb8_decrypt(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, mut data: Data) {
    const STRIDE: usize = 32;
    while !data.is_empty() {
        let mut piece = data.take_up_to(STRIDE);
        let length = piece.len();
        let [first, second]: [Block; 2] = piece.input().read_padded();
        let ciphertext: [u8; 16 + STRIDE] = cast([*chain, first, second]);
        let ciphertext = Input::new(&ciphertext);
        let mut windows: [Block; STRIDE] = core::array::from_fn(|i| ciphertext.read(i));
        run::<false>(cpu, keys, Ecb, Data::in_place(windows[..length].as_flattened_mut()));
        for i in 0..length {
            piece.write(i, ciphertext.read::<u8>(16 + i) ^ windows[i][0]);
        }
        *chain = ciphertext.read(length);
    }
}

/// IEEE 1619, in either direction. Holds the tweak of the next block.
pub struct Xts<'a>(pub &'a mut Block);

impl Parallel for Xts<'_> {
    #[inline(always)]
    fn run<S: Blocks, const N: usize>(&mut self, isa: S, aes: &impl Aes<S, N>, mut data: Data) {
        let mut tweak = u128::from_le_bytes(*self.0);
        while let Some(mut batch) = data.take(N * S::BYTES) {
            let mut tweaks: [S::Vector; N] = Zeroable::zeroed();
            for lane in cast_slice_mut::<_, Block>(&mut tweaks) {
                *lane = tweak.to_le_bytes();
                tweak = double(tweak);
            }
            let blocks = aes.apply(xor_each(isa, batch.read(0), tweaks));
            batch.write(0, xor_each(isa, blocks, tweaks));
        }
        *self.0 = tweak.to_le_bytes();
    }
}

#[inline(always)]
fn xor_each<S: Blocks, const N: usize>(
    isa: S,
    mut a: [S::Vector; N],
    b: [S::Vector; N],
) -> [S::Vector; N] {
    for i in 0..N {
        a[i] = isa.xor(a[i], b[i]);
    }
    a
}
