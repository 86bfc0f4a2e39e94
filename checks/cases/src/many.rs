//! Batches of short messages, which the core seals and opens with one to a vector lane.

use crate::caller::mix;
use crate::{Choices, Engine, Filler, Target};
use bytemuck::Zeroable;
use core::fmt;
use fleetcipher_core::abi::table::LANE_BYTES;
use fleetcipher_core::abi::{algorithm, family};
use fleetcipher_core::frame::step::*;
use fleetcipher_core::frame::{Failure, Frame, Header};
use fleetcipher_core::many::table::{Entry, NONCE_BYTES, TAG_BYTES};

/// More than the widest vector has lanes, and few enough that the longest fit in the window.
const MOST_MESSAGES: usize = 20;
const OVERHEAD: usize = NONCE_BYTES + TAG_BYTES;

#[derive(Clone, Copy, Default)]
struct Short<'a> {
    nonce: &'a [u8],
    data: &'a [u8],
    aad: &'a [u8],
}

#[derive(Clone, Copy)]
pub struct Batch<'a> {
    key: &'a [u8],
    messages: [Short<'a>; MOST_MESSAGES],
    count: usize,
    /// Which byte of the sealed messages a forger changes, modulo their length.
    forged_at: usize,
}

impl<'a> Batch<'a> {
    pub const NAME: &'static str = "xchacha20poly1305-lanes";

    pub fn draw(filler: &'a Filler, choices: &mut Choices) -> Self {
        let count = 1 + choices.below(MOST_MESSAGES);
        // From the filler, since where a forgery differs is as secret as the tag.
        let forged_at = mix(choices.below(1 << 16) as u64, filler.take(choices, 8)) as usize;
        let longest = choices.pick(&[20, 64, 200, LANE_BYTES as usize]);
        let bytes = |choices: &mut Choices| {
            let length = choices.below(longest + 1);
            let length = choices.pick(&[length, length, length / 16 * 16, longest]);
            filler.take(choices, length)
        };
        let mut messages = [Short::default(); MOST_MESSAGES];
        for message in &mut messages[..count] {
            let (nonce, data) = (filler.take(choices, NONCE_BYTES), bytes(choices));
            let aad = if choices.below(2) == 0 { &[] } else { bytes(choices) };
            *message = Short { nonce, data, aad };
        }
        Self { key: filler.take(choices, 32), messages, count, forged_at }
    }

    /// Seals the messages, opens the results, and has a forgery refused. Returns a digest of all
    /// that came out.
    pub fn digest(&self, engine: Engine, target: Target) -> u64 {
        let mut frame = Frame::zeroed();
        let mut perform = |sealed: Option<&[u8]>, results: &mut [u8]| {
            self.describe(&mut frame, target, sealed);
            engine(&mut frame, None);
            results.copy_from_slice(&frame.window[..results.len()]);
            frame.header.status
        };
        let mut buffers = [[0; MOST_MESSAGES * (LANE_BYTES as usize + OVERHEAD)]; 2];
        let [sealed, opened] = &mut buffers;
        let sealed = &mut sealed[..self.data_bytes() + self.count * OVERHEAD];
        let opened = &mut opened[..self.data_bytes()];

        assert!(perform(None, sealed) == 0, "{self} was refused on {}", target.name);
        assert!(perform(Some(sealed), opened) == 0, "{self} did not open on {}", target.name);
        let digest = mix(mix(0, sealed), opened);
        sealed[self.forged_at % sealed.len()] ^= 1;
        let status = perform(Some(sealed), opened);
        assert!(status == Failure::Forged as u32, "{self} was forged on {}", target.name);
        digest
    }

    /// Fills `frame` with the call that seals the messages, or that opens `sealed`.
    pub fn describe(&self, frame: &mut Frame, target: Target, mut sealed: Option<&[u8]>) {
        let (step, growth) = if sealed.is_some() { (DECRYPT, 0) } else { (ENCRYPT, OVERHEAD) };
        let room = self.data_bytes() + self.count * growth;
        let request = &mut frame.window[room..];
        let (mut end, mut output_at) = (self.count * size_of::<Entry>(), 0);
        for (index, Short { nonce, data, aad }) in self.messages().enumerate() {
            let (nonce, input) = match &mut sealed {
                Some(rest) => {
                    rest.split_off(..data.len() + OVERHEAD).unwrap().split_at(NONCE_BYTES)
                }
                None => (nonce, data),
            };
            let [nonce_at, input_at, aad_at] = [nonce, input, aad].map(|bytes| {
                request[end..][..bytes.len()].copy_from_slice(bytes);
                end += bytes.len();
                (end - bytes.len()) as u32
            });
            let (length, aad_length) = (data.len() as u32, aad.len() as u32);
            let entry = Entry { nonce_at, input_at, length, aad_at, aad_length, output_at };
            request.as_chunks_mut::<{ size_of::<Entry>() }>().0[index] = bytemuck::cast(entry);
            output_at += length + growth as u32;
        }
        frame.key[..32].copy_from_slice(self.key);
        frame.header = Header {
            family: family::MANY,
            algorithm: algorithm::SEALED_MESSAGES,
            steps: KEY | START | step,
            level: target.level(),
            key_length: 32,
            option: self.count as u32,
            data_length: room as u32,
            aad_length: end as u32,
            ..Header::default()
        };
    }

    fn messages(&self) -> impl Iterator<Item = Short<'a>> {
        self.messages.into_iter().take(self.count)
    }

    fn data_bytes(&self) -> usize {
        self.messages().map(|message| message.data.len()).sum()
    }
}

impl fmt::Display for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: data and aad of", Self::NAME)?;
        self.messages().try_for_each(|it| write!(f, " {}+{}", it.data.len(), it.aad.len()))
    }
}
