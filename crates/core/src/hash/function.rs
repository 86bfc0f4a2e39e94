//! RustCrypto's hash functions, working on a state that is plain bytes.

use crate::cipher::MAX_TAG_BYTES;
use crate::memory::Input;
use core::ops::Range;
use sha2::digest::common::hazmat::{SerializableState, SerializedState};
use sha2::digest::{Digest, common::BlockSizeUser, typenum::Unsigned};

pub const MAX_BLOCK_BYTES: usize = 128;

/// A hash under way, as its crate serialises it: the chaining value, the count of blocks, and the
/// bytes that do not fill a block yet. SHA-512's is the longest.
pub type State = [u8; 64 + 16 + MAX_BLOCK_BYTES];

/// Input may be shared memory, which a slice must not be, so it is hashed from copies this long.
const PIECE_BYTES: usize = 1024;

/// One hash function. Being a value, it spares the code that uses it a copy for each function.
pub struct Function {
    pub block_bytes: usize,
    pub output_bytes: usize,
    pub start: fn(&mut State),
    pub update: fn(&mut State, Input),
    pub finish: fn(&State, &mut [u8; MAX_TAG_BYTES]),
}

impl Function {
    pub const fn of<D: Hasher>() -> Self {
        Self {
            block_bytes: D::BlockSize::USIZE,
            output_bytes: D::OutputSize::USIZE,
            start: |state| save(&D::new(), state),
            update: update::<D>,
            finish: |state, digest| {
                digest[..D::OutputSize::USIZE].copy_from_slice(&restore::<D>(state).finalize());
            },
        }
    }
}

pub trait Hasher: Digest + BlockSizeUser + SerializableState {
    /// Where the count of blocks lies in the state, least significant byte first.
    const COUNT: Range<usize>;
}

impl Hasher for sha1::Sha1 {
    const COUNT: Range<usize> = 20..28;
}
impl Hasher for sha2::Sha224 {
    const COUNT: Range<usize> = 32..40;
}
impl Hasher for sha2::Sha256 {
    const COUNT: Range<usize> = 32..40;
}
impl Hasher for sha2::Sha384 {
    const COUNT: Range<usize> = 64..80;
}
impl Hasher for sha2::Sha512 {
    const COUNT: Range<usize> = 64..80;
}

fn update<D: Hasher>(state: &mut State, mut input: Input) {
    let mut hasher = restore::<D>(state);
    while let Some(piece) = input.take(PIECE_BYTES) {
        hasher.update(&piece.read::<[u8; PIECE_BYTES]>(0)[..]);
    }
    while !input.is_empty() {
        let piece = input.take_up_to(MAX_BLOCK_BYTES);
        hasher.update(&piece.read_padded::<[u8; MAX_BLOCK_BYTES]>()[..piece.len()]);
    }
    save(&hasher, state);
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
