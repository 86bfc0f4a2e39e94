//! XChaCha20-Poly1305 over many short messages under one key, with one message to a vector lane.
//!
//! A short message alone is one chain of dependent steps: its subkey, then its keystream, then its
//! MAC. Side by side, as many of those chains as there are lanes take the time of about two.
//!
//! `ENCRYPT` seals the messages of a [`table`]. `DECRYPT` opens them, and fails if any tag differs.
//! The caller then wipes the results.

// wasm-stack: 3072 bytes

pub mod table;
#[cfg(test)]
mod tests;

use crate::arx::{Direction, Keystreams};
use crate::chacha::ChaCha;
use crate::frame::{Call, Failure, Outcome, step};
use crate::memory::{Data, Input, opaque};
use crate::poly1305::Macs;
use crate::simd::{Longs, Words, with_widest};
use bytemuck::{cast, try_pod_read_unaligned};
use table::{Entry, Message, NONCE_BYTES, Table};

/// The most lanes of any instruction set.
const MAX_LANES: usize = if cfg!(target_arch = "x86_64") { 16 } else { 4 };

type Block = [u64; 8];

pub fn run(call: &mut Call) -> Outcome {
    let direction = match call.steps ^ (step::KEY | step::START) {
        step::ENCRYPT => Direction::Encrypt,
        step::DECRYPT => Direction::Decrypt,
        _ => return Err(Failure::Refused),
    };
    let key = try_pod_read_unaligned(call.params.key).or(Err(Failure::Refused))?;
    let table = Table::new(call.aad, call.params.option, direction, call.data.len());
    let table = table.ok_or(Failure::Refused)?;
    let mut job = Job { key, direction, results: call.data.reborrow(), difference: 0 };
    *call.state_length = 0;

    with_widest!(call.cpu, |isa| job.in_groups(isa, &table)).ok_or(Failure::Refused)?;
    if opaque(job.difference) == 0 { Ok(()) } else { Err(Failure::Forged) }
}

struct Job<'a> {
    key: [u32; 8],
    direction: Direction,
    results: Data<'a>,
    /// The bits in which any claimed tag differs from the true one.
    difference: u64,
}

impl Job<'_> {
    /// A group takes as long as its longest message, so groups are made in order of length.
    #[inline(always)]
    fn in_groups<S: Words + Longs>(&mut self, isa: S, table: &Table) -> Option<()> {
        let mut entries = by_length(table);
        loop {
            let (mut group, mut count) = ([Message::NONE; MAX_LANES], 0);
            for entry in entries.by_ref().take(<S as Words>::LANES) {
                group[count] = table.message(entry)?;
                count += 1;
            }
            if count == 0 {
                return Some(());
            }
            let first_blocks = self.transform(isa, &group);
            for at in (0..count).step_by(<S as Longs>::LANES) {
                self.authenticate(isa, &group[at..], &first_blocks[at..], count - at);
            }
        }
    }

    /// Applies each message's keystream from block 1, and returns the blocks 0.
    #[inline(always)]
    fn transform<S: Words>(&mut self, isa: S, group: &[Message; MAX_LANES]) -> [Block; MAX_LANES] {
        let group = &group[..S::LANES];
        let longest = group.iter().fold(0, |longest, message| message.input.len().max(longest));
        let mut keystreams = Keystreams::<ChaCha, S>::new(isa, self.key, |i| cast(*group[i].nonce));
        let [mut first_blocks, mut blocks] = [[[0; 8]; MAX_LANES]; 2];
        keystreams.next(&mut first_blocks);
        for at in (0..longest).step_by(size_of::<Block>()) {
            keystreams.next(&mut blocks);
            for (message, block) in group.iter().zip(&blocks) {
                if at < message.input.len() {
                    let output = self.results_from(message.data_at + at);
                    xor(Input::new(&message.input[at..]), block, output);
                }
            }
        }
        first_blocks
    }

    /// Writes or compares the tags of the first `S::LANES` of `group`, of which `count` are real.
    #[inline(always)]
    fn authenticate<S: Longs>(&mut self, isa: S, group: &[Message], keys: &[Block], count: usize) {
        let (group, keys) = (&group[..S::LANES], &keys[..S::LANES]);
        let mut lengths = [[0u64; 2]; MAX_LANES];
        for (lengths, message) in lengths.iter_mut().zip(group) {
            *lengths = [message.aad.len() as u64, message.input.len() as u64];
        }
        let ciphertext = |message: &Message| {
            let mut written = self.results.written();
            written.take_up_to(message.data_at);
            written.take_up_to(message.input.len())
        };

        // RFC 8439, section 2.8.
        let mut macs = Macs::new(isa, |i| cast::<Block, [[u8; 32]; 2]>(keys[i])[0]);
        macs.update_zero_padded(|i| Input::new(group[i].aad));
        macs.update_zero_padded(|i| match self.direction {
            Direction::Encrypt => ciphertext(&group[i]),
            Direction::Decrypt => Input::new(group[i].input),
        });
        macs.update_zero_padded(|i| Input::new(bytemuck::bytes_of(&lengths[i])));
        macs.finish(
            #[inline(always)]
            |i, tag| {
                if i < count {
                    self.conclude(&group[i], tag);
                }
            },
        );
    }

    #[inline(always)]
    fn conclude(&mut self, message: &Message, tag: [u64; 2]) {
        if self.direction == Direction::Encrypt {
            self.results.write(message.data_at - NONCE_BYTES, *message.nonce);
            self.results.write(message.data_at + message.input.len(), tag);
        } else {
            let claimed: [u64; 2] = cast(*message.tag);
            self.difference |= (tag[0] ^ claimed[0]) | (tag[1] ^ claimed[1]);
        }
    }

    #[inline(always)]
    fn results_from(&mut self, at: usize) -> Data<'_> {
        let mut results = self.results.reborrow();
        results.take_up_to(at);
        results
    }
}

/// The entries with the fewest blocks, then those with the next fewest, and so on.
#[inline(always)]
fn by_length(table: &Table) -> impl Iterator<Item = Entry> {
    let blocks = |entry: &Entry| entry.length.div_ceil(size_of::<Block>() as u32).min(31);
    let present = table.entries().fold(0u32, |present, entry| present | 1 << blocks(&entry));
    (0..32)
        .filter(move |count| present >> count & 1 != 0)
        .flat_map(move |count| table.entries().filter(move |entry| blocks(entry) == count))
}

/// Writes up to a block from the start of `input`, XORed with `keystream`.
#[inline(always)]
fn xor(input: Input, keystream: &Block, mut output: Data) {
    let apply = |block: Block| -> Block { core::array::from_fn(|i| block[i] ^ keystream[i]) };
    if input.len() >= size_of::<Block>() {
        output.write(0, apply(input.read(0)));
    } else {
        output.take_up_to(input.len()).write_truncated(apply(input.read_padded()));
    }
}
