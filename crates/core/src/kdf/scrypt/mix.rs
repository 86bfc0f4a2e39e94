//! scryptBlockMix and Salsa20/8 (RFC 7914, sections 3 and 4).
//!
//! A line holds Salsa's 4 x 4 matrix as its four diagonals, so that one vector operation serves
//! four quarter-rounds. All of `V` stays in that order.

use crate::kdf::cells::{self, Line};
use crate::simd::Words;
use bytemuck::cast;
use core::array::from_fn;
use core::cell::Cell;

/// Which word of the matrix is at each place of a line.
const DIAGONALS: [usize; 16] = [0, 5, 10, 15, 4, 9, 14, 3, 8, 13, 2, 7, 12, 1, 6, 11];

pub fn to_diagonals(block: &[Cell<Line>], output: &[Cell<Line>]) {
    for (line, output) in block.iter().zip(output) {
        let words: [u32; 16] = cast(line.get());
        output.set(cast(DIAGONALS.map(|word| words[word])));
    }
}

pub fn from_diagonals(block: &[Cell<Line>]) {
    for line in block {
        let (diagonals, mut words): ([u32; 16], _) = (cast(line.get()), [0; 16]);
        for place in 0..16 {
            words[DIAGONALS[place]] = diagonals[place];
        }
        line.set(cast(words));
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
pub fn block_mix<S: Words, const INPUTS: usize>(
    isa: S,
    inputs: [&[Cell<Line>]; INPUTS],
    output: &[Cell<Line>],
) {
    const { assert!(S::LANES == 4) };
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
fn salsa20_8<S: Words>(isa: S, input: Matrix<S>) -> Matrix<S> {
    let [mut a, mut b, mut c, mut d] = input;
    for _ in 0..8 {
        b = isa.xor(b, isa.rotate::<7, 25>(isa.add(a, d)));
        c = isa.xor(c, isa.rotate::<9, 23>(isa.add(b, a)));
        d = isa.xor(d, isa.rotate::<13, 19>(isa.add(c, b)));
        a = isa.xor(a, isa.rotate::<18, 14>(isa.add(d, c)));
        // Transposes the matrix, so that rounds on columns and on rows are the same code. The next
        // round begins with `a`, which is finished last and need not move.
        (b, c, d) = (isa.turn::<1>(d), isa.turn::<2>(c), isa.turn::<3>(b));
    }
    [isa.add(a, input[0]), isa.add(b, input[1]), isa.add(c, input[2]), isa.add(d, input[3])]
}
