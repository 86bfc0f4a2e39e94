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
use crate::simd::block::{Block, with_blocks};
use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast};
use core::marker::PhantomData;
use core::ops::Range;
use lanes::{Lanes, MAX_DEGREE, Matrix, with_lanes};
use ring::Rings;
use variants::{Aegis128, Aegis256, Variant};

pub fn run(call: &mut Call) -> Outcome {
    let degree = match call.params.option {
        degree @ (1 | 2 | 4) => degree as usize,
        // An expanded key is the same for every degree.
        _ if call.steps == step::KEY | step::KEEP => 1,
        _ => return Err(Failure::Refused),
    };
    let is_mac = matches!(call.algorithm, AEGIS_128_MAC | AEGIS_256_MAC);
    match call.algorithm {
        AEGIS_128 | AEGIS_128_MAC => run_variant::<Aegis128>(call, degree, is_mac),
        AEGIS_256 | AEGIS_256_MAC => run_variant::<Aegis256>(call, degree, is_mac),
        _ => Err(Failure::Refused),
    }
}

/// The whole call is compiled for one token, so that values stay in registers from step to step.
#[inline(always)]
fn run_variant<V: Variant>(call: &mut Call, degree: usize, is_mac: bool) -> Outcome {
    let cpu = call.cpu;
    with_lanes!(cpu, degree, |isa| drive::<Aegis<V, _>>(Setting { isa, cpu, degree, is_mac }, call))
}

#[derive(Clone, Copy)]
struct Setting<S> {
    isa: S,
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
struct State<Kind>(Context, PhantomData<Kind>);

/// A token is not `Pod`, but a `PhantomData` of one is.
type Aegis<V, S> = State<PhantomData<(V, S)>>;

/// Room for the most that one update takes in.
type Padded = [u8; 2 * 16 * MAX_DEGREE];

impl<V: Variant, S: Rings + 'static> Aegis<V, S> {
    #[inline(always)]
    fn lanes(&mut self, setting: Setting<S>) -> Lanes<'_, V, S> {
        Lanes::new(setting.isa, setting.degree, &mut self.0.matrix)
    }

    #[inline(always)]
    fn count(&mut self, which: usize, bytes: usize) {
        self.0.lengths[which] = self.0.lengths[which].wrapping_add(bytes as u64);
    }

    #[inline(always)]
    fn crypt<const DECRYPT: bool>(&mut self, setting: Setting<S>, mut data: Data) {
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

    /// The sum of the tags of `lanes`, in the first `length` bytes.
    #[inline(always)]
    fn tag_of(&self, lanes: Range<usize>, length: usize) -> [Block; 2] {
        match length {
            16 => [self.sum(0..V::SHORT_TAG_BLOCKS, lanes), [0; 16]],
            _ => [
                self.sum(0..V::BLOCKS / 2, lanes.clone()),
                self.sum(V::BLOCKS / 2..V::BLOCKS, lanes),
            ],
        }
    }

    #[inline(always)]
    fn sum(&self, blocks: Range<usize>, lanes: Range<usize>) -> Block {
        let mut sum = [0; 16];
        for lane in lanes {
            for row in &self.0.matrix[blocks.clone()] {
                sum = core::array::from_fn(|i| sum[i] ^ row[lane % MAX_DEGREE][i]);
            }
        }
        sum
    }

    /// The tag of the AEAD is the sum of those of its lanes.
    #[inline(always)]
    fn finalize(&mut self, setting: Setting<S>, length: usize) -> [Block; 2] {
        let bits = self.0.lengths.map(|bytes| bytes.wrapping_mul(8));
        self.lanes(setting).finalize(bits);
        self.tag_of(0..setting.degree, length)
    }

    /// The tag of the MAC is that of lane 0, once it has absorbed the tags of the others.
    #[inline(always)]
    fn finalize_mac(&mut self, setting: Setting<S>, length: usize) -> [Block; 2] {
        let (data_bits, tag_bits) = (self.0.lengths[0].wrapping_mul(8), 8 * length as u64);
        self.lanes(setting).finalize([data_bits, tag_bits]);
        if setting.degree > 1 {
            // Where an update takes two tags, that of lane 0 is there too, to make the count even.
            let first = usize::from(length >= 16 * V::INPUTS_AT.len());
            let mut tags = [[0u128; 2]; MAX_DEGREE];
            let mut end = 0;
            for lane in first..setting.degree {
                let tag = self.tag_of(lane..lane + 1, length);
                for (to, from) in bytes_of_mut(&mut tags).iter_mut().skip(end).zip(bytes_of(&tag)) {
                    *to = *from;
                }
                end += length;
            }
            let tags = Input::new(bytes_of(&tags)).take_up_to(end);
            finalize_alone::<V>(
                setting.cpu,
                &mut self.0.matrix,
                tags,
                [setting.degree as u64, tag_bits],
            );
        }
        self.tag_of(0..1, length)
    }
}

/// Goes on with lane 0 alone, which needs a token of one lane.
#[inline(never)]
fn finalize_alone<V: Variant>(cpu: Cpu, matrix: &mut Matrix, tags: Input, numbers: [u64; 2]) {
    with_blocks!(cpu, |isa| {
        let mut lane = Lanes::<V, _>::new(isa, 1, matrix);
        lane.absorb(tags);
        lane.finalize(numbers);
    }, x86: [AesNi])
}

impl<V: Variant, S: Rings + 'static> Cipher for Aegis<V, S> {
    type Isa = Setting<S>;
    const KEY_BYTES: usize = V::KEY_BYTES;

    #[inline(always)]
    fn set_key(&mut self, _setting: Setting<S>, params: &Params) -> Outcome {
        if params.key.len() != V::KEY_BYTES {
            return Err(Failure::Refused);
        }
        bytes_of_mut(&mut self.0.key)[..V::KEY_BYTES].copy_from_slice(params.key);
        Ok(())
    }

    #[inline(always)]
    fn start(&mut self, setting: Setting<S>, params: &Params, tag: &[u8]) -> Outcome {
        if params.nonce.len() != V::KEY_BYTES || !matches!(tag.len(), 16 | 32) {
            return Err(Failure::Refused);
        }
        let (key, nonce) = (self.0.key, Input::new(params.nonce).read_padded());
        self.0.lengths = [0; 2];
        self.lanes(setting).init(&key, &nonce);
        Ok(())
    }

    #[inline(always)]
    fn absorb(&mut self, setting: Setting<S>, mut aad: Input) -> Outcome {
        self.count(0, aad.len());
        let mut lanes = self.lanes(setting);
        lanes.absorb(aad.take_up_to(lanes.whole(aad.len())));
        if !aad.is_empty() {
            let last: Padded = aad.read_padded();
            lanes.absorb(Input::new(&last).take_up_to(lanes.rate()));
        }
        Ok(())
    }

    #[inline(always)]
    fn authenticate(&mut self, setting: Setting<S>, data: Input) -> Outcome {
        self.absorb(setting, data)
    }

    #[inline(always)]
    fn encrypt(&mut self, setting: Setting<S>, data: Data) -> Outcome {
        self.crypt::<false>(setting, data);
        Ok(())
    }

    #[inline(always)]
    fn decrypt(&mut self, setting: Setting<S>, data: Data) -> Outcome {
        self.crypt::<true>(setting, data);
        Ok(())
    }

    #[inline(always)]
    fn finish(
        &mut self,
        setting: Setting<S>,
        length: usize,
        tag: &mut [u8; MAX_TAG_BYTES],
    ) -> Outcome {
        let whole = match setting.is_mac {
            true => self.finalize_mac(setting, length),
            false => self.finalize(setting, length),
        };
        tag[..32].copy_from_slice(bytes_of(&whole));
        Ok(())
    }
}
