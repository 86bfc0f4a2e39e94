//! Argon2's hash `H`, which is BLAKE2b, and its variable-length form `H'` (RFC 9106, section 3.3).

use crate::kdf::cells;
use blake2::Blake2bVarCore;
use blake2::digest::block_api::{Buffer, UpdateCore, VariableOutputCore};
use core::cell::Cell;
use core::ops::Range;

/// The crate's own hashers fix the length of the digest at compile time.
pub struct Blake2b {
    core: Blake2bVarCore,
    buffer: Buffer<Blake2bVarCore>,
}

impl Blake2b {
    /// `length` is at most 64.
    pub fn new(length: usize) -> Self {
        Self {
            core: Blake2bVarCore::new_with_params(&[], &[], 0, length),
            buffer: Default::default(),
        }
    }

    pub fn update(&mut self, bytes: &[Cell<u8>]) {
        cells::feed(bytes, &mut |piece| self.absorb(piece));
    }

    pub fn update_number(&mut self, number: u32) {
        self.absorb(&number.to_le_bytes());
    }

    pub fn finish(mut self, output: &[Cell<u8>]) {
        let mut digest = Default::default();
        self.core.finalize_variable_core(&mut self.buffer, &mut digest);
        cells::store(output, &digest);
    }

    fn absorb(&mut self, bytes: &[u8]) {
        self.buffer.digest_blocks(bytes, |blocks| self.core.update_blocks(blocks));
    }
}

/// How many digests `H'` takes for `length` bytes: `r + 1`.
pub fn steps(length: usize) -> u64 {
    length.div_ceil(32).saturating_sub(2) as u64 + 1
}

/// Does some steps of `output = H'(input || numbers)`.
///
/// The result is the first half of each `V_i`, and all of the last. Each is written whole, so that
/// the next step can read it before it overwrites the second half.
pub fn long(input: &[Cell<u8>], numbers: &[u32], output: &[Cell<u8>], steps: Range<u64>) {
    for step in steps {
        let at = 32 * step as usize;
        let v = &output[at..output.len().min(at + 64)];
        let mut hasher = Blake2b::new(v.len());
        if step == 0 {
            hasher.update_number(output.len() as u32);
            hasher.update(input);
            numbers.iter().for_each(|&number| hasher.update_number(number));
        } else {
            hasher.update(&output[at - 32..at + 32]);
        }
        hasher.finish(v);
    }
}
