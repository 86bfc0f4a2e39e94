//! GCM (NIST SP 800-38D), and the part of it that GCM-SIV shares.

use super::backend::BATCH;
use super::backend::hardware::Hardware;
use super::counter::{Counter, Kind, LOW_WORD};
use super::modes::nonce;
use super::parallel::{take_batches, xor_batch};
use super::planes::eight;
use super::polyval::carryless::Batch;
use super::polyval::{Order, Polyval};
use super::schedule::RoundKeys;
use super::serial::encrypt_block;
use crate::cipher::{Cipher, MAX_TAG_BYTES};
use crate::cpu::Cpu;
use crate::frame::{Outcome, Params};
use crate::memory::{Data, Input};
use crate::simd::block::{AesRounds, Block, Carryless, with_aes_instructions};
use bytemuck::{Pod, Zeroable, cast};

const PREFETCH_DISTANCE: usize = 2048;

/// Counter mode beside a hash.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct HashedCtr {
    pub keys: RoundKeys,
    pub hash: Polyval,
    /// The bytes of associated data and of data.
    lengths: [u64; 2],
    pub counter: Counter,
}

impl HashedCtr {
    pub fn start(&mut self, first_counter: Block, kind: Kind) {
        self.hash.start();
        self.lengths = [0; 2];
        self.counter = Counter::new(first_counter, kind);
    }

    pub fn hash_aad(&mut self, cpu: Cpu, aad: Input) {
        self.lengths[0] = self.lengths[0].wrapping_add(aad.len() as u64);
        self.hash.update(cpu, aad);
    }

    pub fn hash_data(&mut self, cpu: Cpu, data: Input) {
        self.lengths[1] = self.lengths[1].wrapping_add(data.len() as u64);
        self.hash.update(cpu, data);
    }

    pub fn seek(&mut self, offset: u64) {
        self.counter.skip(offset);
        self.hash.start();
    }

    pub fn join(&mut self, cpu: Cpu, part: &Self, length: u64) {
        self.lengths[1] = self.lengths[1].wrapping_add(length);
        self.hash.join(cpu, &part.hash, length);
    }

    /// The hash after its last block, which has the lengths in bits.
    pub fn digest(&mut self, cpu: Cpu, encode: impl Fn(u64) -> [u8; 8]) -> u128 {
        let lengths = self.lengths.map(|bytes| encode(bytes.wrapping_mul(8)));
        self.hash.update(cpu, Input::new(lengths.as_flattened()));
        self.hash.digest()
    }

    pub fn xor(&mut self, cpu: Cpu, data: Data) {
        self.counter.xor(cpu, &self.keys, data);
    }

    pub fn hash_then_xor(&mut self, cpu: Cpu, mut data: Data) {
        let mut input = data.input();
        self.do_both(cpu, &mut data, &mut input);
        self.hash_data(cpu, input);
        self.xor(cpu, data);
    }

    pub fn xor_then_hash(&mut self, cpu: Cpu, mut data: Data) {
        let mut output = data.written();
        // The hash follows one batch behind.
        let mut lead = 0;
        if data.len() >= 2 * 16 * BATCH {
            with_aes_instructions!(cpu, |isa| lead = batch_bytes(isa));
        }
        if lead > 0 {
            self.xor(cpu, data.take_up_to(lead));
            self.do_both(cpu, &mut data, &mut output);
        }
        self.xor(cpu, data);
        self.hash_data(cpu, output);
    }

    /// Where the processor can do the two side by side, encrypts whole batches from `data` and
    /// hashes as many from `hashed`. Each batch is hashed before its counterpart is written.
    fn do_both(&mut self, cpu: Cpu, data: &mut Data, hashed: &mut Input) {
        if data.len() >= 16 * BATCH {
            with_aes_instructions!(cpu, |isa| if self.hash.has_batch_powers(isa) {
                let data = take_batches(isa, data);
                let hashed = hashed.take_up_to(data.len());
                self.interleave(isa, data, hashed);
            });
        }
    }

    #[inline(always)]
    fn interleave<S: AesRounds + Carryless>(&mut self, isa: S, mut data: Data, mut hashed: Input) {
        self.lengths[1] = self.lengths[1].wrapping_add(hashed.len() as u64);
        let aes = Hardware::<S, false>::new(isa, &self.keys);
        let mut counters = self.counter.take::<S, BATCH>(isa, data.len(), LOW_WORD);
        let mut hash = Batch::new(isa, &mut self.hash);
        let size = batch_bytes(isa);
        // The hash's loads are pinned among the rounds, so each cache miss would stall both.
        let mut ahead = hashed;
        ahead.take_up_to(PREFETCH_DISTANCE);
        while let (Some(mut batch), Some(hashed)) = (data.take(size), hashed.take(size)) {
            if let Some(next) = ahead.take(size) {
                next.prefetch(size);
            }
            let keystream = aes.interleaved(
                counters.next(),
                #[inline(always)]
                |step, state| {
                    // Left alone, the compiler puts all the rounds first and the hash after them.
                    *state = eight!(|i| isa.pin(state[i]));
                    hash.step(hashed, step);
                },
            );
            xor_batch(isa, &mut batch, keystream);
        }
        hash.finish();
    }
}

#[inline(always)]
fn batch_bytes<S: AesRounds>(_isa: S) -> usize {
    BATCH * S::BYTES
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Gcm {
    inner: HashedCtr,
    /// The first block of keystream.
    tag_mask: Block,
}

impl Cipher for Gcm {
    type Isa = Cpu;
    const KEY_BYTES: usize = size_of::<RoundKeys>() + Polyval::KEY_BYTES;

    fn set_key(&mut self, cpu: Cpu, params: &Params) -> Outcome {
        let HashedCtr { keys, hash, .. } = &mut self.inner;
        keys.expand(cpu, params.key)?;
        hash.set_key(cpu, Order::Ghash, encrypt_block(cpu, keys, [0; 16]), params.whole_length);
        Ok(())
    }

    fn start(&mut self, cpu: Cpu, params: &Params, _tag: &[u8]) -> Outcome {
        let j0: Block = match nonce::<12>(params).map(cast::<_, [u32; 3]>) {
            Ok([a, b, c]) => cast([a, b, c, 1_u32.to_be()]),
            Err(_) => nonce(params)?,
        };
        self.inner.start(j0, Kind::Last32);
        self.tag_mask = [0; 16];
        self.inner.xor(cpu, Data::in_place(&mut self.tag_mask));
        Ok(())
    }

    fn absorb(&mut self, cpu: Cpu, aad: Input) -> Outcome {
        self.inner.hash_aad(cpu, aad);
        Ok(())
    }

    fn seek(&mut self, _cpu: Cpu, offset: u64) -> Outcome {
        self.inner.seek(offset);
        Ok(())
    }

    fn join(&mut self, cpu: Cpu, part: &Self, length: u64) -> Outcome {
        self.inner.join(cpu, &part.inner, length);
        Ok(())
    }

    fn encrypt(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.inner.xor_then_hash(cpu, data);
        Ok(())
    }

    fn decrypt(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.inner.hash_then_xor(cpu, data);
        Ok(())
    }

    fn finish(&mut self, cpu: Cpu, _length: usize, tag: &mut [u8; MAX_TAG_BYTES]) -> Outcome {
        let masked = self.inner.digest(cpu, u64::to_be_bytes) ^ u128::from_le_bytes(self.tag_mask);
        tag[..16].copy_from_slice(&masked.to_le_bytes());
        Ok(())
    }
}
