//! AES-GCM-SIV (RFC 8452), whose tag is also the first counter block.
//!
//! Sealing is `ABSORB`, `AUTHENTICATE`, `FINISH`, `XOR`. Opening is `START` with the claimed tag,
//! then `ABSORB`, `DECRYPT`, `VERIFY`.

use super::counter::{Counter, Kind};
use super::gcm::HashedCtr;
use super::modes::nonce;
use super::parallel::{self, Ecb};
use super::polyval::Order;
use super::schedule::RoundKeys;
use super::serial::encrypt_block;
use crate::cipher::{Cipher, MAX_TAG_BYTES};
use crate::cpu::Cpu;
use crate::frame::{Outcome, Params};
use crate::memory::{Data, Input};
use crate::simd::block::Block;
use bytemuck::{Pod, Zeroable, bytes_of, cast, cast_slice_mut};

const TOP_BIT: u128 = 1 << 127;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct GcmSiv {
    key_generating_key: RoundKeys,
    /// Under the keys of this message.
    inner: HashedCtr,
    padded_nonce: Block,
}

fn first_counter(tag: Block) -> Block {
    (u128::from_le_bytes(tag) | TOP_BIT).to_le_bytes()
}

impl Cipher for GcmSiv {
    type Isa = Cpu;
    const KEY_BYTES: usize = size_of::<RoundKeys>();

    fn set_key(&mut self, cpu: Cpu, params: &Params) -> Outcome {
        self.key_generating_key.expand(cpu, params.key)
    }

    fn start(&mut self, cpu: Cpu, params: &Params, tag: &[u8]) -> Outcome {
        let [a, b, c]: [u32; 3] = cast(nonce::<12>(params)?);
        self.padded_nonce = cast([a, b, c, 0]);

        // Section 4: the first halves of these blocks make up the two keys.
        let key_length = self.key_generating_key.key_length();
        let mut blocks: [[u64; 2]; 6] = core::array::from_fn(|i| cast([i as u32, a, b, c]));
        let needed = Data::in_place(cast_slice_mut(&mut blocks[..2 + key_length / 8]));
        parallel::run::<false>(cpu, &self.key_generating_key, Ecb, needed);
        let [h0, h1, key @ ..] = blocks.map(|[half, _]| half);
        self.inner.keys.expand(cpu, &bytes_of(&key)[..key_length])?;
        self.inner.hash.set_key(cpu, Order::Polyval, cast([h0, h1]), params.whole_length);

        self.inner.start(first_counter(tag.try_into().unwrap_or_default()), Kind::First32);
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

    fn authenticate(&mut self, cpu: Cpu, plaintext: Input) -> Outcome {
        self.inner.hash_data(cpu, plaintext);
        Ok(())
    }

    fn decrypt(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.inner.xor_then_hash(cpu, data);
        Ok(())
    }

    fn finish(&mut self, cpu: Cpu, _length: usize, tag: &mut [u8; MAX_TAG_BYTES]) -> Outcome {
        let sum = self.inner.digest(cpu, u64::to_le_bytes) ^ u128::from_le_bytes(self.padded_nonce);
        let computed = encrypt_block(cpu, &self.inner.keys, (sum & !TOP_BIT).to_le_bytes());
        self.inner.counter = Counter::new(first_counter(computed), Kind::First32);
        tag[..16].copy_from_slice(&computed);
        Ok(())
    }

    fn xor(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.inner.xor(cpu, data);
        Ok(())
    }
}
