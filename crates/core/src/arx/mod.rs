//! What ChaCha and Salsa share: a 4 x 4 matrix of words, mixed by additions, rotations and XORs.
//!
//! A block of keystream is the matrix after the rounds plus the matrix before them. The matrix
//! holds four constants, the key, a 64-bit block counter and a 64-bit nonce.

mod kernels;
mod sealing;
mod side_by_side;
mod stream;
#[cfg(test)]
mod tests;

pub use kernels::mix_one;
pub use sealing::{Direction, xor_and_authenticate};
pub use side_by_side::Keystreams;
pub use stream::{Stream, Unauthenticated};

use crate::simd::Words;

/// A member of the family.
pub trait Core: Copy + 'static {
    /// Where in the matrix the constants, the key, and the four words of input go.
    const CONSTANTS_AT: [usize; 4];
    const KEY_AT: [usize; 8];
    const INPUT_AT: [usize; 4];
    /// Where among those four the two words of the counter begin, and the two of the nonce.
    const COUNTER_AT: usize;
    const NONCE_AT: usize;

    /// The words of the four quarter rounds of the first round, and those of the second.
    const QUARTERS: [[[usize; 4]; 4]; 2];

    /// One of the four lines of the quarter round. It pins its last result.
    fn line<S: Words, const LINE: usize>(isa: S, words: [S::Vector; 4]) -> [S::Vector; 4];

    /// Vector `i` of `lanes` has word `i` of each quarter round of the first round, in the order of
    /// `QUARTERS`. Rearranges them for the second round or, after that, for the first again.
    fn realign<S: Words>(isa: S, lanes: [S::Vector; 4], after_round: usize) -> [S::Vector; 4];

    /// Turns the arrangement of the first round into the rows of the matrix.
    fn to_rows<S: Words>(isa: S, lanes: [S::Vector; 4]) -> [S::Vector; 4];
}
