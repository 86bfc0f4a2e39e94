//! The compression function `G` and the permutation `P` (RFC 9106, sections 3.5 and 3.6).
//!
//! A block is an 8 x 8 matrix of 16-byte registers, and `P` mixes each row and then each column.
//! A vector holds `PAIRS` registers, so `P` on eight vectors does that many rows or columns at
//! once. Neighbouring columns lie side by side in memory already, and rows are transposed to.

use super::BLOCK_LINES;
use crate::kdf::cells::{self, Line};
use crate::simd::Pairs;
use bytemuck::{Zeroable, cast_slice_mut};
use core::cell::Cell;

#[derive(Zeroable)]
pub struct Scratch {
    r: [Line; BLOCK_LINES],
    q: [Line; BLOCK_LINES],
}

type Registers<S> = [<S as Pairs>::Vector; 8];

/// Sets `output` to `G(x, y)`, XORed with what it held if `keeps_old`. Calls `on_first_word` as
/// soon as that word of `output` is written.
#[inline(always)]
pub fn compress<S: Pairs>(
    isa: S,
    [x, y]: [&[Cell<Line>]; 2],
    output: &[Cell<Line>],
    keeps_old: bool,
    scratch: &mut Scratch,
    on_first_word: impl FnOnce(),
) {
    let x = cells::view::<S::Vector>(&x[..BLOCK_LINES]);
    let y = cells::view::<S::Vector>(&y[..BLOCK_LINES]);
    let output = cells::view::<S::Vector>(&output[..BLOCK_LINES]);
    let r: &mut [S::Vector] = cast_slice_mut(&mut scratch.r);
    let q: &mut [S::Vector] = cast_slice_mut(&mut scratch.q);
    // The vectors in a row, which is also how many times `P` runs each way.
    let width = 8 / S::PAIRS;

    for rows in 0..width {
        let at = |k: usize| (rows * S::PAIRS + k % S::PAIRS) * width + k / S::PAIRS;
        let mut v = Registers::<S>::zeroed();
        for k in 0..8 {
            v[k] = isa.xor(x[at(k)].get(), y[at(k)].get());
            r[at(k)] = v[k];
        }
        if keeps_old {
            for k in 0..8 {
                r[at(k)] = isa.xor(v[k], output[at(k)].get());
            }
        }
        v = transpose(isa, permute(isa, transpose(isa, v)));
        for k in 0..8 {
            q[at(k)] = v[k];
        }
    }

    let mut on_first_word = Some(on_first_word);
    for columns in 0..width {
        let at = |k: usize| k * width + columns;
        let z = permute(
            isa,
            core::array::from_fn(
                #[inline(always)]
                |k| q[at(k)],
            ),
        );
        for k in 0..8 {
            output[at(k)].set(isa.xor(z[k], r[at(k)]));
        }
        if let Some(call) = on_first_word.take() {
            call();
        }
    }
}

#[inline(always)]
fn transpose<S: Pairs>(isa: S, [a, b, c, d, e, f, g, h]: Registers<S>) -> Registers<S> {
    let ([a, b, c, d], [e, f, g, h]) =
        (isa.transpose_pairs([a, b, c, d]), isa.transpose_pairs([e, f, g, h]));
    [a, b, c, d, e, f, g, h]
}

/// Four of the sixteen words `v_i`: a row of the 4 x 4 matrix that `P` makes of them.
type Row<S> = [<S as Pairs>::Vector; 2];

/// `P`: `GB` on the columns of that matrix, and then on its diagonals.
#[inline(always)]
fn permute<S: Pairs>(isa: S, [a0, a1, b0, b1, c0, c1, d0, d1]: Registers<S>) -> Registers<S> {
    let [a, b, [c0, c1], [d0, d1]] = gb(isa, [[a0, a1], [b0, b1], [c0, c1], [d0, d1]]);
    let diagonals = [a, turn(isa, b), [c1, c0], turn(isa, [d1, d0])];
    let [[a0, a1], [b0, b1], [c1, c0], d] = gb(isa, diagonals);
    let ([b0, b1], [d0, d1]) = (turn(isa, [b1, b0]), turn(isa, d));
    [a0, a1, b0, b1, c0, c1, d0, d1]
}

/// Moves each word of a row one place to the left. Swapping its halves moves them two.
#[inline(always)]
fn turn<S: Pairs>(isa: S, [left, right]: Row<S>) -> Row<S> {
    [isa.straddle(left, right), isa.straddle(right, left)]
}

#[inline(always)]
fn gb<S: Pairs>(isa: S, [mut a, mut b, mut c, mut d]: [Row<S>; 4]) -> [Row<S>; 4] {
    a = multiply_add(isa, a, b);
    d = xor_rotate::<S, 32>(isa, d, a);
    c = multiply_add(isa, c, d);
    b = xor_rotate::<S, 24>(isa, b, c);
    a = multiply_add(isa, a, b);
    d = xor_rotate::<S, 16>(isa, d, a);
    c = multiply_add(isa, c, d);
    b = xor_rotate::<S, 63>(isa, b, c);
    [a, b, c, d]
}

/// `a + b + 2 * trunc(a) * trunc(b)`.
#[inline(always)]
fn multiply_add<S: Pairs>(isa: S, a: Row<S>, b: Row<S>) -> Row<S> {
    let [left, right] = isa.multiply_low(a, b);
    [
        isa.add(isa.add(a[0], b[0]), isa.add(left, left)),
        isa.add(isa.add(a[1], b[1]), isa.add(right, right)),
    ]
}

#[inline(always)]
fn xor_rotate<S: Pairs, const BITS: i32>(isa: S, a: Row<S>, b: Row<S>) -> Row<S> {
    [isa.rotate_right::<BITS>(isa.xor(a[0], b[0])), isa.rotate_right::<BITS>(isa.xor(a[1], b[1]))]
}
