//! AEGIS and AEGISMAC (RFC 10032).
//!
//! | Algorithm | Name          | Key and nonce | Steps over the data               |
//! | --------- | ------------- | ------------- | --------------------------------- |
//! | 0         | AEGIS-128X    | 16 bytes      | `ABSORB`, `ENCRYPT` or `DECRYPT`  |
//! | 1         | AEGIS-256X    | 32 bytes      | the same                          |
//! | 2         | AEGISMAC-128X | 16 bytes      | `AUTHENTICATE`                    |
//! | 3         | AEGISMAC-256X | 32 bytes      | the same                          |
//!
//! The option is the degree: 1, 2 or 4. Degree 1 is AEGIS-128L or AEGIS-256. Tags have 16 or 32
//! bytes.

// wasm-stack: 1536 bytes

mod lanes;
mod ring;
#[cfg(test)]
mod tests;
mod variants;

use crate::abi::algorithm::{AEGIS_128, AEGIS_128_MAC, AEGIS_256, AEGIS_256_MAC};
use crate::cipher::{Cipher, MAX_TAG_BYTES, drive};
use crate::cpu::Cpu;
use crate::frame::{Call, Failure, Outcome, Params, step};
use crate::memory::{Data, Input};
use crate::simd::block::Block;
use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast};
use core::marker::PhantomData;
use lanes::{Lanes, MAX_DEGREE, Matrix};
use variants::{Aegis128, Aegis256, Variant};

pub fn run(call: &mut Call) -> Outcome {
    let degree = match call.params.option {
        degree @ (1 | 2 | 4) => degree as usize,
        // An expanded key is the same for every degree.
        _ if call.steps == step::KEY | step::KEEP => 1,
        _ => return Err(Failure::Refused),
    };
    let is_mac = matches!(call.algorithm, AEGIS_128_MAC | AEGIS_256_MAC);
    let setting = Setting { cpu: call.cpu, degree, is_mac };
    match call.algorithm {
        AEGIS_128 | AEGIS_128_MAC => drive::<Aegis<Aegis128>>(setting, call),
        AEGIS_256 | AEGIS_256_MAC => drive::<Aegis<Aegis256>>(setting, call),
        _ => Err(Failure::Refused),
    }
}

#[derive(Clone, Copy)]
struct Setting {
    cpu: Cpu,
    degree: usize,
    is_mac: bool,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Context {
    key: [Block; 2],
    /// The bytes of associated data and of message so far.
    lengths: [u64; 2],
    matrix: Matrix,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Aegis<V>(Context, PhantomData<V>);

/// Room for the most that one update takes in.
type Padded = [u8; 2 * 16 * MAX_DEGREE];

impl<V: Variant> Aegis<V> {
    fn lanes(&mut self, setting: Setting) -> Lanes<'_, V> {
        Lanes::new(setting.cpu, setting.degree, &mut self.0.matrix)
    }

    fn count(&mut self, which: usize, bytes: usize) {
        self.0.lengths[which] = self.0.lengths[which].wrapping_add(bytes as u64);
    }

    fn crypt<const DECRYPT: bool>(&mut self, setting: Setting, mut data: Data) {
        self.count(1, data.len());
        let mut lanes = self.lanes(setting);
        let rate = lanes.rate();
        lanes.crypt::<DECRYPT>(data.take_up_to(lanes.whole(data.len())));
        if data.is_empty() {
            return;
        }
        let mut last: Padded = data.input().read_padded();
        lanes.crypt::<DECRYPT>(Data::in_place(&mut last[..rate]));
        data.write_truncated(last);
        if DECRYPT {
            // DecPartial: the state must take in zeros after the plaintext, but has taken in the
            // keystream that the padding decrypted to. An update only adds its message, so adding
            // those bytes again removes them.
            last[..data.len().min(rate)].fill(0);
            lanes.add_message(cast(last));
        }
    }

    /// The tag of one lane, in the first `length` bytes.
    fn lane_tag(&self, lane: usize, length: usize) -> [u128; 2] {
        let sum = |blocks: core::ops::Range<usize>| {
            blocks.fold(0, |sum, j| sum ^ u128::from_le_bytes(self.0.matrix[j][lane % MAX_DEGREE]))
        };
        match length {
            16 => [sum(0..V::SHORT_TAG_BLOCKS), 0],
            _ => [sum(0..V::BLOCKS / 2), sum(V::BLOCKS / 2..V::BLOCKS)],
        }
    }

    /// The tag of the AEAD is the sum of those of its lanes.
    fn finalize(&mut self, setting: Setting, length: usize) -> [u128; 2] {
        let bits = self.0.lengths.map(|bytes| bytes.wrapping_mul(8));
        self.lanes(setting).finalize(bits);
        let tags = (0..setting.degree).map(|lane| self.lane_tag(lane, length));
        tags.fold([0; 2], |sum, tag| [sum[0] ^ tag[0], sum[1] ^ tag[1]])
    }

    /// The tag of the MAC is that of lane 0, once it has absorbed the tags of the others.
    fn finalize_mac(&mut self, setting: Setting, length: usize) -> [u128; 2] {
        let (data_bits, tag_bits) = (self.0.lengths[0].wrapping_mul(8), 8 * length as u64);
        self.lanes(setting).finalize([data_bits, tag_bits]);
        if setting.degree > 1 {
            // Where an update takes two tags, that of lane 0 is there too, to make the count even.
            let first = usize::from(length >= 16 * V::INPUTS_AT.len());
            let mut tags = [[0u128; 2]; MAX_DEGREE];
            let mut end = 0;
            for lane in first..setting.degree {
                let tag = self.lane_tag(lane, length);
                for (to, from) in bytes_of_mut(&mut tags).iter_mut().skip(end).zip(bytes_of(&tag)) {
                    *to = *from;
                }
                end += length;
            }
            let mut alone = self.lanes(Setting { degree: 1, ..setting });
            alone.absorb(Input::new(bytes_of(&tags)).take_up_to(end));
            alone.finalize([setting.degree as u64, tag_bits]);
        }
        self.lane_tag(0, length)
    }
}

/// A key or a nonce, as the blocks that Init takes.
fn to_blocks<V: Variant>(bytes: &[u8]) -> Result<[Block; 2], Failure> {
    (bytes.len() == V::KEY_BYTES).then(|| Input::new(bytes).read_padded()).ok_or(Failure::Refused)
}

impl<V: Variant> Cipher for Aegis<V> {
    type Isa = Setting;
    const KEY_BYTES: usize = V::KEY_BYTES;

    fn set_key(&mut self, _setting: Setting, params: &Params) -> Outcome {
        self.0.key = to_blocks::<V>(params.key)?;
        Ok(())
    }

    fn start(&mut self, setting: Setting, params: &Params, tag: &[u8]) -> Outcome {
        if !matches!(tag.len(), 16 | 32) {
            return Err(Failure::Refused);
        }
        let (key, nonce) = (self.0.key, to_blocks::<V>(params.nonce)?);
        self.0.lengths = [0; 2];
        self.lanes(setting).init(&key, &nonce);
        Ok(())
    }

    fn absorb(&mut self, setting: Setting, mut aad: Input) -> Outcome {
        self.count(0, aad.len());
        let mut lanes = self.lanes(setting);
        lanes.absorb(aad.take_up_to(lanes.whole(aad.len())));
        if !aad.is_empty() {
            let last: Padded = aad.read_padded();
            lanes.absorb(Input::new(&last).take_up_to(lanes.rate()));
        }
        Ok(())
    }

    fn authenticate(&mut self, setting: Setting, data: Input) -> Outcome {
        self.absorb(setting, data)
    }

    fn encrypt(&mut self, setting: Setting, data: Data) -> Outcome {
        self.crypt::<false>(setting, data);
        Ok(())
    }

    fn decrypt(&mut self, setting: Setting, data: Data) -> Outcome {
        self.crypt::<true>(setting, data);
        Ok(())
    }

    fn finish(
        &mut self,
        setting: Setting,
        length: usize,
        tag: &mut [u8; MAX_TAG_BYTES],
    ) -> Outcome {
        let finalize = if setting.is_mac { Self::finalize_mac } else { Self::finalize };
        tag[..32].copy_from_slice(bytes_of(&finalize(self, setting, length)));
        Ok(())
    }
}
