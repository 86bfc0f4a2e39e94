//! Messages, drawn so that the rare cases are common: lengths next to the edge of a batch, counters
//! that carry inside one, and keys and data that put every limb of a MAC at its maximum.

use crate::{Algorithm, Choices};
use core::fmt;
use fleetcipher_core::frame::{Header, step};

pub const MAX_DATA_BYTES: usize = 8192;

/// Bytes for messages to borrow. Making them afresh would take an emulator longer than the cipher.
pub struct Filler {
    random: [u8; 2 * MAX_DATA_BYTES],
    /// A run of ones, then a run of zeros.
    extreme: [u8; 2 * MAX_DATA_BYTES],
}

impl Default for Filler {
    fn default() -> Self {
        let mut filler = Self { random: [0; _], extreme: [0; _] };
        Choices::seeded(0).fill(&mut filler.random);
        filler.extreme[..MAX_DATA_BYTES].fill(0xff);
        filler
    }
}

impl Filler {
    /// Has no extreme bytes of its own: all are what `fill` makes them.
    pub fn with(mut fill: impl FnMut(&mut [u8])) -> Self {
        let mut filler = Self { random: [0; _], extreme: [0; _] };
        fill(&mut filler.random);
        fill(&mut filler.extreme);
        filler
    }

    pub fn take(&self, choices: &mut Choices, length: usize) -> &[u8] {
        match choices.below(6) {
            0 => &self.extreme[..length],
            1 => &self.extreme[MAX_DATA_BYTES - choices.below(length + 1)..][..length],
            _ => &self.random[choices.below(MAX_DATA_BYTES)..][..length],
        }
    }

    /// Bytes that, as a counter of 32, 64 or 128 bits in either byte order, may be about to wrap.
    fn counter_block(&self, choices: &mut Choices, length: usize) -> [u8; 64] {
        let mut bytes = [0; 64];
        bytes[..length].copy_from_slice(self.take(choices, length));
        let width = choices.pick(&[0, 4, 8, 16]).min(length);
        if width > 0 {
            let (start, lowest) = choices.pick(&[(0, 0), (length - width, length - 1)]);
            bytes[start..][..width].fill(0xff);
            bytes[lowest] -= choices.below(40) as u8;
        }
        bytes
    }
}

#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub algorithm: &'a Algorithm,
    pub key: &'a [u8],
    pub nonce: [u8; 64],
    pub nonce_length: usize,
    pub option: u32,
    pub counter: u64,
    pub aad: &'a [u8],
    pub data: &'a [u8],
    pub tag_length: usize,
    /// A wrong tag to open with as well. The SIV modes take their counter from it.
    pub forged_tag: Option<[u8; 64]>,
}

impl<'a> Message<'a> {
    /// A message of `length` bytes, or as near to that as the algorithm allows.
    pub fn draw(
        algorithm: &'a Algorithm,
        length: usize,
        filler: &'a Filler,
        choices: &mut Choices,
    ) -> Self {
        let key_length = choices.pick(algorithm.key_lengths);
        let nonce_length = choices.pick(algorithm.nonce_lengths);
        let tag_length = choices.pick(algorithm.tag_lengths);
        let aad_length = [0, choices.below(40), Self::draw_length(choices) / 2][choices.below(3)];
        Self {
            algorithm,
            key: filler.take(choices, key_length),
            nonce: filler.counter_block(choices, nonce_length),
            nonce_length,
            option: choices.pick(algorithm.options),
            counter: match algorithm.open {
                0 => choices.pick(&[40, 1 << 32, u64::MAX]) - choices.below(41) as u64,
                _ => 0,
            },
            aad: filler.take(choices, aad_length),
            data: filler.take(choices, length - length % algorithm.unit),
            tag_length,
            forged_tag: (algorithm.open & step::VERIFY != 0 && choices.below(3) == 0)
                .then(|| filler.counter_block(choices, tag_length)),
        }
    }

    /// The header of a call, but for its level and the lengths of its data and associated data.
    pub fn header(&self, steps: u32) -> Header {
        Header {
            family: self.algorithm.family,
            algorithm: self.algorithm.id,
            steps,
            key_length: if steps & step::KEY != 0 { self.key.len() as u32 } else { 0 },
            nonce_length: self.nonce_length as u32,
            option: self.option,
            counter: bytemuck::cast(self.counter),
            tag_length: self.tag_length as u32,
            ..Header::default()
        }
    }

    pub fn draw_length(choices: &mut Choices) -> usize {
        match choices.below(4) {
            0 => choices.below(MAX_DATA_BYTES + 1),
            1 => choices.below(2100),
            _ => 64 * (1 + choices.below(36)) - choices.pick(&[0, 0, 1, 16, 17, 48, 63]),
        }
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { option, counter, tag_length, .. } = self;
        let (name, nonce) = (self.algorithm.name, &self.nonce[..self.nonce_length]);
        let [key, aad, data] = [self.key, self.aad, self.data].map(<[u8]>::len);
        write!(f, "{name}: data {data}, aad {aad}, key {key}, tag {tag_length}, ")?;
        write!(f, "option {option}, counter {counter:#x}, nonce {nonce:02x?}")
    }
}
