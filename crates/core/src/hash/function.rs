//! The hash functions, working on a state that is plain bytes.

use super::blake2b::Blake2b;
use crate::cipher::MAX_TAG_BYTES;
use crate::cpu::Cpu;
use crate::memory::Input;
use core::ops::Range;
use sha2::digest::common::hazmat::{SerializableState, SerializedState};
use sha2::digest::{Digest, common::BlockSizeUser, typenum::Unsigned};

pub const MAX_BLOCK_BYTES: usize = 128;

/// A hash under way, as its crate serialises it: the chaining value, the count of blocks, and the
/// bytes that do not fill a block yet. SHA-512's is the longest.
pub type State = [u8; 64 + 16 + MAX_BLOCK_BYTES];

/// A digest, and then bytes that are left alone.
pub type Output = [u8; MAX_TAG_BYTES];

/// One hash function. Being a value, it spares the code that uses it a copy for each function.
pub struct Function {
    pub block_bytes: usize,
    pub output_bytes: usize,
    /// Hashes a prefix and then a message, with no state to save or restore.
    pub digest: fn(Cpu, &[u8], Input, &mut Output),
    /// Makes the state that follows a prefix.
    pub start: fn(&mut State, &[u8]),
    pub update: fn(Cpu, &mut State, Input),
    pub finish: fn(&State, &mut Output),
}

impl Function {
    pub const BLAKE2B512: Self = Self {
        block_bytes: 128,
        output_bytes: 64,
        digest: |_, prefix, input, output| {
            let mut hasher = Blake2b::plain(prefix);
            hasher.update(input);
            *output = hasher.digest();
        },
        start: |state, prefix| Blake2b::plain(prefix).save(state),
        update: |_, state, input| {
            let mut hasher = Blake2b::restore(state);
            hasher.update(input);
            hasher.save(state);
        },
        finish: |state, output| *output = Blake2b::restore(state).digest(),
    };

    /// One of RustCrypto's.
    pub const fn of<D: Hasher>() -> Self {
        Self {
            block_bytes: D::BlockSize::USIZE,
            output_bytes: D::OutputSize::USIZE,
            digest: |cpu, prefix, input, output| {
                let mut hasher = D::new_with_prefix(prefix);
                hasher.feed(cpu, input);
                finish(hasher, output);
            },
            start: |state, prefix| save(&D::new_with_prefix(prefix), state),
            update: |cpu, state, input| {
                let mut hasher = restore::<D>(state);
                hasher.feed(cpu, input);
                save(&hasher, state);
            },
            finish: |state, output| finish(restore::<D>(state), output),
        }
    }
}

pub trait Hasher: Digest + BlockSizeUser + SerializableState {
    /// Where the count of blocks lies in the state, least significant byte first.
    const COUNT: Range<usize>;

    #[inline(always)]
    fn feed(&mut self, _cpu: Cpu, input: Input) {
        feed(self, input);
    }
}

impl Hasher for sha1::Sha1 {
    const COUNT: Range<usize> = 20..28;
}
impl Hasher for sha2::Sha224 {
    const COUNT: Range<usize> = 32..40;

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn feed(&mut self, cpu: Cpu, input: Input) {
        super::sha256::feed(cpu, self, input);
    }
}
impl Hasher for sha2::Sha256 {
    const COUNT: Range<usize> = 32..40;

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn feed(&mut self, cpu: Cpu, input: Input) {
        super::sha256::feed(cpu, self, input);
    }
}
impl Hasher for sha2::Sha384 {
    const COUNT: Range<usize> = 64..80;

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn feed(&mut self, cpu: Cpu, input: Input) {
        super::sha512::feed(cpu, self, input);
    }
}
impl Hasher for sha2::Sha512 {
    const COUNT: Range<usize> = 64..80;

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn feed(&mut self, cpu: Cpu, input: Input) {
        super::sha512::feed(cpu, self, input);
    }
}

/// The crates take slices, and none may be made over the caller's bytes. So they get a copy.
#[inline(always)]
pub fn feed<D: Hasher>(hasher: &mut D, input: Input) {
    // In WebAssembly the short path would add 3 KB, and its hashing is too slow for it to show.
    if cfg!(not(target_arch = "wasm32")) && input.len() < MAX_BLOCK_BYTES {
        feed_copies::<D, MAX_BLOCK_BYTES>(hasher, input);
    } else {
        feed_long(hasher, input);
    }
}

/// Out of line, so that a short message clears no long buffer. Longer pieces measured no faster.
#[inline(never)]
fn feed_long<D: Hasher>(hasher: &mut D, input: Input) {
    feed_copies::<D, 512>(hasher, input);
}

#[inline(always)]
fn feed_copies<D: Hasher, const PIECE_BYTES: usize>(hasher: &mut D, mut input: Input) {
    let mut piece = [0; PIECE_BYTES];
    while let Some(whole) = input.take(PIECE_BYTES) {
        input.prefetch(PIECE_BYTES);
        hasher.update(whole.copy_to(&mut piece));
    }
    hasher.update(input.copy_to(&mut piece));
    piece.fill(0);
    core::hint::black_box(&piece);
}

/// As `feed`, but whole batches go past the crate, to a `compress` of ours that takes the chaining
/// value and returns the next.
#[cfg(target_arch = "x86_64")]
#[inline(never)]
pub fn feed_batches<D: Hasher, H: bytemuck::Pod>(
    hasher: &mut D,
    mut input: Input,
    batch_bytes: usize,
    compress: impl FnOnce(H, Input) -> H,
) {
    use bytemuck::{bytes_of, pod_read_unaligned};
    // In the state, the byte after the count says how many bytes wait for a block.
    let waiting = usize::from(hasher.serialize()[D::COUNT.end]);
    feed_long(hasher, input.take_up_to(waiting.wrapping_neg() % D::BlockSize::USIZE));

    let mut state: State = [0; _];
    save(hasher, &mut state);
    let (h, count) = state.split_at_mut(D::COUNT.start);
    let batches = input.take_up_to(input.len() - input.len() % batch_bytes);
    let next = compress(pod_read_unaligned(h), batches);
    h.copy_from_slice(bytes_of(&next));
    let blocks =
        pod_read_unaligned::<u64>(&count[..8]) + (batches.len() / D::BlockSize::USIZE) as u64;
    count[..8].copy_from_slice(bytes_of(&blocks));
    *hasher = restore(&state);
    feed_long(hasher, input);
}

#[inline(always)]
fn finish<D: Hasher>(hasher: D, output: &mut Output) {
    output[..D::OutputSize::USIZE].copy_from_slice(&hasher.finalize());
}

fn save<D: Hasher>(hasher: &D, state: &mut State) {
    state[..D::SerializedStateSize::USIZE].copy_from_slice(&hasher.serialize());
}

/// Bytes that are no state at all count as a new one.
fn restore<D: Hasher>(state: &State) -> D {
    let mut bytes = SerializedState::<D>::from_fn(|i| state[i]);
    // No message has 2^48 blocks, and a greater count could overflow the crate's arithmetic.
    bytes[D::COUNT.start + 6..D::COUNT.end].fill(0);
    D::deserialize(&bytes).unwrap_or_else(|_| D::new())
}
