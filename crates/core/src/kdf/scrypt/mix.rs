//! scryptBlockMix and Salsa20/8 (RFC 7914, sections 3 and 4).
//!
//! A line holds Salsa's 4 x 4 matrix as its four diagonals, so that one vector operation serves
//! four quarter-rounds. All of `V` stays in that order.

use crate::arx::mix_one;
use crate::kdf::cells::{self, Line};
use crate::salsa::Salsa;
use crate::simd::{Portable, Words};
use bytemuck::cast;
use core::array::from_fn;
use core::cell::Cell;

/// Which word of the matrix is at each place of a line.
const DIAGONALS: [usize; 16] = [0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11];

#[inline(always)]
fn diagonals_of(words: [u32; 16]) -> [u32; 16] {
    from_fn(|place| words[DIAGONALS[place]])
}

#[inline(always)]
fn words_of(diagonals: [u32; 16]) -> [u32; 16] {
    let mut words = [0; 16];
    for place in 0..16 {
        words[DIAGONALS[place]] = diagonals[place];
    }
    words
}

pub fn to_diagonals(block: &[Cell<Line>], output: &[Cell<Line>]) {
    for (line, output) in block.iter().zip(output) {
        output.set(cast(diagonals_of(cast(line.get()))));
    }
}

pub fn from_diagonals(block: &[Cell<Line>]) {
    for line in block {
        line.set(cast(words_of(cast(line.get()))));
    }
}

/// Its low 32 bits, which is all that `N` can need.
#[inline(always)]
pub fn integerify(block: &[Cell<Line>]) -> usize {
    cells::view::<u32>(&block[block.len() - 1..])[0].get() as usize
}

type Matrix<S> = [<S as Words>::Vector; 4];

/// Mixes the XOR of `inputs` into `output`, which is apart from them.
#[inline(always)]
pub fn block_mix<S: Rounds, const INPUTS: usize>(
    isa: S,
    inputs: [&[Cell<Line>]; INPUTS],
    output: &[Cell<Line>],
) {
    let output = cells::view::<Matrix<S>>(output);
    let mut x = read(isa, inputs, output.len() - 1);
    for i in 0..output.len() {
        x = salsa20_8(isa, xor(isa, x, read(isa, inputs, i)));
        // The even lines come first, and then the odd ones.
        output[i / 2 + i % 2 * (output.len() / 2)].set(x);
    }
}

#[inline(always)]
fn read<S: Words, const INPUTS: usize>(
    isa: S,
    inputs: [&[Cell<Line>]; INPUTS],
    line: usize,
) -> Matrix<S> {
    let mut sum = cells::view::<Matrix<S>>(inputs[0])[line].get();
    for input in &inputs[1..] {
        sum = xor(isa, sum, cells::view::<Matrix<S>>(input)[line].get());
    }
    sum
}

#[inline(always)]
fn xor<S: Words>(isa: S, a: Matrix<S>, b: Matrix<S>) -> Matrix<S> {
    from_fn(
        #[inline(always)]
        |i| isa.xor(a[i], b[i]),
    )
}

#[inline(always)]
fn salsa20_8<S: Rounds>(isa: S, input: Matrix<S>) -> Matrix<S> {
    let [a, b, c, d] = isa.eight_rounds(input);
    [isa.add(a, input[0]), isa.add(b, input[1]), isa.add(c, input[2]), isa.add(d, input[3])]
}

/// A token whose vector is one diagonal. Each round waits for the last, so wider ones are no use.
pub trait Rounds: Words {
    fn eight_rounds(self, diagonals: Matrix<Self>) -> Matrix<Self>;
}

impl Rounds for Portable {
    #[inline(always)]
    fn eight_rounds(self, diagonals: Matrix<Self>) -> Matrix<Self> {
        cast(diagonals_of(mix_one::<Salsa>(words_of(cast(diagonals)), 4)))
    }
}

#[cfg(target_arch = "x86_64")]
impl Rounds for crate::simd::Sse {
    #[inline(always)]
    fn eight_rounds(self, [mut a, mut b, mut c, mut d]: Matrix<Self>) -> Matrix<Self> {
        for _ in 0..8 {
            b = self.xor(b, self.rotate::<7, 25>(self.add(a, d)));
            c = self.xor(c, self.rotate::<9, 23>(self.add(b, a)));
            d = self.xor(d, self.rotate::<13, 19>(self.add(c, b)));
            a = self.xor(a, self.rotate::<18, 14>(self.add(d, c)));
            // Transposes the matrix, so that rounds on columns and on rows are the same code. The
            // next round begins with `a`, which is finished last and need not move.
            (b, c, d) = (self.turn::<1>(d), self.turn::<2>(c), self.turn::<3>(b));
        }
        [a, b, c, d]
    }
}
