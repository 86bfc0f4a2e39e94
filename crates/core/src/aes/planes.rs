//! The steps of AES on eight blocks at once, bitsliced as by Käsper and Schwabe, "Faster and
//! timing-attack resistant AES-GCM" (2009).
//!
//! Plane `b` has bit `b` of every byte of the eight blocks. Byte `4 * row + column` of a plane
//! belongs to that cell of the state, with a bit for each block. So ShiftRows is a byte shuffle,
//! and MixColumns only has to turn 32-bit words.

use super::sbox::{self, Plane};
use crate::simd::block::{Block, Blocks};

pub type Planes<S> = [<S as Blocks>::Vector; 8];

/// Evaluates to an array of `$value` for `$i` from 0 to 7. Unlike `array::from_fn`, it is certain
/// to inline.
macro_rules! eight {
    (|$i:ident| $value:expr) => {
        $crate::aes::planes::eight!($i, $value, 0 1 2 3 4 5 6 7)
    };
    ($i:ident, $value:expr, $($index:literal)+) => {
        [$({
            let $i: usize = $index;
            $value
        }),+]
    };
}
pub(crate) use eight;

/// Exchanges rows and columns.
const BY_ROWS: Block = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
const SHIFT_ROWS: Block = [0, 1, 2, 3, 5, 6, 7, 4, 10, 11, 8, 9, 15, 12, 13, 14];
const INVERSE_SHIFT_ROWS: Block = [0, 1, 2, 3, 7, 4, 5, 6, 10, 11, 8, 9, 13, 14, 15, 12];

/// Turns eight blocks into planes, or planes back into blocks.
#[inline(always)]
pub fn transpose<S: Blocks>(isa: S, blocks: Planes<S>) -> Planes<S> {
    let by_rows = isa.constant(&BY_ROWS);
    transpose_bits(isa, eight!(|i| isa.shuffle(blocks[i], by_rows)))
}

/// Puts the bytes of a block in the order that planes have them.
#[inline(always)]
pub fn by_rows<S: Blocks>(isa: S, block: S::Vector) -> S::Vector {
    isa.shuffle(block, isa.constant(&BY_ROWS))
}

/// The planes of eight copies of `block`.
#[inline(always)]
pub fn of_repeated<S: Blocks>(isa: S, block: S::Vector) -> Planes<S> {
    transpose_bits(isa, [by_rows(isa, block); 8])
}

#[inline(always)]
fn transpose_bits<S: Blocks>(isa: S, vectors: Planes<S>) -> Planes<S> {
    let vectors = exchange::<S, 1>(isa, vectors, &[0x55; 16]);
    let vectors = exchange::<S, 2>(isa, vectors, &[0x33; 16]);
    exchange::<S, 4>(isa, vectors, &[0x0f; 16])
}

/// Exchanges the bit `STEP` of a vector's number with that of a position in a byte. `mask` has the
/// positions without that bit.
#[inline(always)]
fn exchange<S: Blocks, const STEP: usize>(isa: S, v: Planes<S>, mask: &Block) -> Planes<S> {
    let mask = isa.constant(mask);
    eight!(|i| {
        let (first, second) = (v[i & !STEP], v[i | STEP]);
        let difference = isa.and(isa.xor(isa.shift_right(first, STEP as u32), second), mask);
        match i & STEP {
            0 => isa.xor(first, isa.shift_left(difference, STEP as u32)),
            _ => isa.xor(second, difference),
        }
    })
}

/// SubBytes and ShiftRows or their inverses, less [`sbox::AFFINE_CONSTANT`].
#[inline(always)]
pub fn substitute_and_shift<S: Blocks, const INVERSE: bool>(isa: S, v: Planes<S>) -> Planes<S> {
    let v = eight!(|i| Plane(isa, v[i]));
    let v = if INVERSE { sbox::inverse_sub_bytes(v) } else { sbox::sub_bytes(v) };
    let order = isa.constant(if INVERSE { &INVERSE_SHIFT_ROWS } else { &SHIFT_ROWS });
    eight!(|i| isa.shuffle(v[i].1, order))
}

/// With `a`, `b`, `c`, `d` a cell and the three below it, the result is `2(a + b) + b + (c + d)`.
#[inline(always)]
pub fn mix_columns<S: Blocks>(isa: S, a: Planes<S>) -> Planes<S> {
    let b = eight!(|i| isa.turn::<1>(a[i]));
    let sum = eight!(|i| isa.xor(a[i], b[i]));
    let doubled = double(isa, sum);
    eight!(|i| isa.xor(isa.xor(b[i], isa.turn::<2>(sum[i])), doubled[i]))
}

/// The inverse's polynomial is that of MixColumns times `4x² + 5`.
#[inline(always)]
pub fn inverse_mix_columns<S: Blocks>(isa: S, a: Planes<S>) -> Planes<S> {
    let quadrupled = double(isa, double(isa, eight!(|i| isa.xor(a[i], isa.turn::<2>(a[i])))));
    mix_columns(isa, add(isa, a, quadrupled))
}

#[inline(always)]
pub fn add<S: Blocks>(isa: S, a: Planes<S>, b: Planes<S>) -> Planes<S> {
    eight!(|i| isa.xor(a[i], b[i]))
}

/// Multiplies by `x`, modulo `x⁸ + x⁴ + x³ + x + 1`.
#[inline(always)]
fn double<S: Blocks>(isa: S, [b0, b1, b2, b3, b4, b5, b6, b7]: Planes<S>) -> Planes<S> {
    [b7, isa.xor(b0, b7), b1, isa.xor(b2, b7), isa.xor(b3, b7), b4, b5, b6]
}
