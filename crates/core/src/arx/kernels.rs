//! Two ways to lay blocks over vectors. `xor_wide` has the best throughput, and `fill_narrow` the
//! best latency, which is what a short message waits for.

use super::Core;
use crate::memory::Data;
use crate::simd::{Portable, Words};

pub type Matrix = [u32; 16];

/// The block counter of `matrix`, `blocks` further on, as its two words.
#[inline(always)]
pub fn counter_after<C: Core>(matrix: &Matrix, blocks: usize) -> [u32; 2] {
    let (low, carry) = matrix[C::COUNTER_AT].overflowing_add(blocks as u32);
    [low, matrix[C::COUNTER_AT + 1].wrapping_add(carry.into())]
}

/// Whether the counter's high word changes within `blocks`. That is rare, and no secret.
#[inline(always)]
fn carries<C: Core>(matrix: &Matrix, blocks: usize) -> bool {
    matrix[C::COUNTER_AT] > u32::MAX - blocks as u32
}

/// Applies `S::LANES` blocks of keystream to as many of `data`. Each block has a lane to itself,
/// and each word of the matrix a vector, so the rounds need no shuffles. `beside` is called in the four
/// gaps of each double round, with the gap's number.
#[inline(always)]
pub fn xor_wide<C: Core, S: Words>(
    isa: S,
    matrix: &Matrix,
    double_rounds: u32,
    mut data: Data,
    beside: impl FnMut(usize),
) {
    let mut input = [isa.splat(0); 16];
    for word in 0..16 {
        input[word] = isa.splat(matrix[word]);
    }
    let low = isa.vector_from(|lane| block_in::<S>(lane) as u32);
    input[C::COUNTER_AT] = isa.add(input[C::COUNTER_AT], low);
    if carries::<C>(matrix, S::LANES) {
        let high = |lane| counter_after::<C>(matrix, block_in::<S>(lane))[1];
        input[C::COUNTER_AT + 1] = isa.vector_from(high);
    }
    let mixed = mix_wide::<C, S>(isa, input, double_rounds, beside);
    emit_wide(
        isa,
        input,
        mixed,
        #[inline(always)]
        |offset, keystream| data.write(offset, isa.xor(data.read(offset), keystream)),
    );
}

/// Lane 4q + i has the block that [`emit_wide`] stores in quad q of group i.
#[inline(always)]
pub fn block_in<S: Words>(lane: usize) -> usize {
    lane % 4 * (S::LANES / 4) + lane / 4
}

/// The rounds, over a matrix in each lane.
#[inline(always)]
pub fn mix_wide<C: Core, S: Words>(
    isa: S,
    mut x: [S::Vector; 16],
    double_rounds: u32,
    mut beside: impl FnMut(usize),
) -> [S::Vector; 16] {
    for _ in 0..double_rounds {
        two_quarters::<C, S, 0, 0>(isa, &mut x);
        beside(0);
        two_quarters::<C, S, 0, 2>(isa, &mut x);
        beside(1);
        two_quarters::<C, S, 1, 0>(isa, &mut x);
        beside(2);
        two_quarters::<C, S, 1, 2>(isa, &mut x);
        beside(3);
    }
    x
}

/// The rounds over one matrix. Only the first lane is read, so this compiles to scalar code.
///
/// One block waits on the latency of each operation. A vector's is never less than a register's,
/// and on Zen 5 it is twice as much.
#[inline(always)]
pub fn mix_one<C: Core>(matrix: Matrix, double_rounds: u32) -> Matrix {
    let lanes = matrix.map(|word| Portable.splat(word));
    mix_wide::<C, _>(Portable, lanes, double_rounds, |_| ()).map(|[first, ..]| first)
}

/// Adds `input` to the mixed matrices `x`, and gives `emit` each vector of the blocks that result,
/// with its offset among them.
#[inline(always)]
pub fn emit_wide<S: Words>(
    isa: S,
    input: [S::Vector; 16],
    mut x: [S::Vector; 16],
    mut emit: impl FnMut(usize, S::Vector),
) {
    for word in 0..16 {
        x[word] = isa.add(x[word], input[word]);
    }
    let mut rows = [[isa.splat(0); 4]; 4];
    for row in 0..4 {
        rows[row] =
            isa.transpose_words([x[4 * row], x[4 * row + 1], x[4 * row + 2], x[4 * row + 3]]);
    }
    for group in 0..4 {
        let keystream =
            isa.interleave_quads([rows[0][group], rows[1][group], rows[2][group], rows[3][group]]);
        for i in 0..4 {
            emit((4 * group + i) * size_of::<S::Vector>(), keystream[i]);
        }
    }
}

/// Quarter rounds `FIRST` and `FIRST + 1` of a round, a line of each in turn.
///
/// A quarter round is one chain of dependent instructions, and one after another they overlap only
/// as far as the processor looks ahead. All four at once spill more registers, and are no faster.
#[inline(always)]
fn two_quarters<C: Core, S: Words, const ROUND: usize, const FIRST: usize>(
    isa: S,
    x: &mut [S::Vector; 16],
) {
    // The indexes must be constants before the optimiser decides what to unroll.
    let [a, b, c, d] = const { C::QUARTERS[ROUND][FIRST] };
    let [e, f, g, h] = const { C::QUARTERS[ROUND][FIRST + 1] };
    [[x[a], x[b], x[c], x[d]], [x[e], x[f], x[g], x[h]]] =
        quarter_rounds::<C, S, 2>(isa, [[x[a], x[b], x[c], x[d]], [x[e], x[f], x[g], x[h]]]);
}

#[inline(always)]
fn quarter_rounds<C: Core, S: Words, const N: usize>(
    isa: S,
    quarters: [[S::Vector; 4]; N],
) -> [[S::Vector; 4]; N] {
    let quarters = lines::<C, S, N, 1>(isa, lines::<C, S, N, 0>(isa, quarters));
    lines::<C, S, N, 3>(isa, lines::<C, S, N, 2>(isa, quarters))
}

#[inline(always)]
fn lines<C: Core, S: Words, const N: usize, const LINE: usize>(
    isa: S,
    mut quarters: [[S::Vector; 4]; N],
) -> [[S::Vector; 4]; N] {
    for i in 0..N {
        quarters[i] = C::line::<S, LINE>(isa, quarters[i]);
    }
    quarters
}

/// Returns `SETS * S::LANES / 4` blocks of keystream. Each block has a quad of four vectors to
/// itself, so one quarter round on the vectors is a whole round of the block. For `beside`, see
/// [`xor_wide`].
#[inline(always)]
pub fn fill_narrow<C: Core, S: Words, const SETS: usize>(
    isa: S,
    matrix: &Matrix,
    double_rounds: u32,
    mut beside: impl FnMut(usize),
) -> [[S::Vector; 4]; SETS] {
    let mut input = [[isa.splat(0); 4]; SETS];
    for i in 0..4 {
        let word = |lane: usize| C::QUARTERS[0][lane % 4][i];
        let first = isa.vector_from(|lane| matrix[word(lane)]);
        for set in 0..SETS {
            let block = |lane: usize| (set * S::LANES + lane) / 4;
            let low = |lane| if word(lane) == C::COUNTER_AT { block(lane) as u32 } else { 0 };
            input[set][i] = isa.add(first, isa.vector_from(low));
            if SETS * S::LANES > 4 && carries::<C>(matrix, SETS * S::LANES / 4) {
                let is_high = |lane| word(lane) == C::COUNTER_AT + 1;
                let carry = |lane| (is_high(lane) && carries::<C>(matrix, block(lane))).into();
                input[set][i] = isa.add(input[set][i], isa.vector_from(carry));
            }
        }
    }

    let mut x = input;
    for _ in 0..double_rounds {
        x = quarter_rounds::<C, S, SETS>(isa, x);
        beside(0);
        for set in 0..SETS {
            x[set] = C::realign(isa, x[set], 0);
        }
        beside(1);
        x = quarter_rounds::<C, S, SETS>(isa, x);
        beside(2);
        for set in 0..SETS {
            x[set] = C::realign(isa, x[set], 1);
        }
        beside(3);
    }

    for set in 0..SETS {
        for i in 0..4 {
            x[set][i] = isa.add(x[set][i], input[set][i]);
        }
        x[set] = isa.interleave_quads(C::to_rows(isa, x[set]));
    }
    x
}
