//! Argon2's hash `H`, which is BLAKE2b, and its variable-length form `H'` (RFC 9106, section 3.3).

use crate::hash::blake2b;
use crate::kdf::cells;
use crate::memory::Input;
use core::cell::Cell;
use core::ops::Range;

/// BLAKE2b over cells.
pub struct Blake2b(blake2b::Blake2b);

impl Blake2b {
    /// `length` is at most 64.
    pub fn new(length: usize) -> Self {
        Self(blake2b::Blake2b::new(length as u32))
    }

    pub fn update(&mut self, bytes: &[Cell<u8>]) {
        cells::feed(bytes, &mut |piece| self.0.update(Input::new(piece)));
    }

    pub fn update_number(&mut self, number: u32) {
        self.0.update(Input::new(&number.to_le_bytes()));
    }

    pub fn finish(self, output: &[Cell<u8>]) {
        cells::store(output, &self.0.digest());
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
