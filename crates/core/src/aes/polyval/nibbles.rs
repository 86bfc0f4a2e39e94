//! POLYVAL by byte shuffles, for processors that have no carry-less multiplier.
//!
//! Row `r` of the table has byte `r` of `H` times each of the 16 nibbles. One shuffle of a row by
//! the nibbles of a block gives byte `r` of sixteen partial products, and the byte in lane `j`
//! belongs at position `r + j` of the whole. Every row is loaded for every block, so no address
//! depends on a secret. In WebAssembly this measured five to six times as fast as the integer
//! products that stand in for carry-less ones on other processors.

use super::{Multiplier, Polyval, times_x};
use crate::aes::planes::eight;
use crate::memory::Input;
use crate::simd::block::{Baseline, Block, Blocks, Lookup};

type Vector = <Baseline as Blocks>::Vector;

/// For each bit of a nibble, the entries of a row that have it.
const WITH_BIT: [Block; 4] = [
    [0, !0, 0, !0, 0, !0, 0, !0, 0, !0, 0, !0, 0, !0, 0, !0],
    [0, 0, !0, !0, 0, 0, !0, !0, 0, 0, !0, !0, 0, 0, !0, !0],
    [0, 0, 0, 0, !0, !0, !0, !0, 0, 0, 0, 0, !0, !0, !0, !0],
    [0, 0, 0, 0, 0, 0, 0, 0, !0, !0, !0, !0, !0, !0, !0, !0],
];

impl Multiplier for Baseline {
    /// The first 16 rows are for low nibbles. The others are for high ones, with `H · x⁴` for `H`.
    #[inline(always)]
    fn prepare(self, hash: &mut Polyval, mut h: u128, _blocks: usize) {
        for rows in hash.table.chunks_exact_mut(16) {
            let mut multiples = [[0; 16]; 4];
            for multiple in &mut multiples {
                (*multiple, h) = (h.to_le_bytes(), times_x(h));
            }
            for r in 0..16 {
                let mut row = self.zero();
                for bit in 0..4 {
                    let byte = self.broadcast([multiples[bit][r]; 16]);
                    row = self.xor(row, self.and(byte, self.constant(&WITH_BIT[bit])));
                }
                rows[r] = self.first(row);
            }
        }
    }

    #[inline(always)]
    fn absorb(self, hash: &mut Polyval, mut blocks: Input) {
        let (order, mut sum) = (hash.byte_order(self), self.broadcast(hash.sum));
        while let Some(block) = blocks.take(16) {
            let nibbles = self.nibbles(self.xor(sum, self.shuffle(block.read(0), order)));
            let [low, first_carries] = eight_rows(self, hash, 0, nibbles);
            let [middle, high] = eight_rows(self, hash, 8, nibbles);
            sum = reduce(self, [low, self.xor(first_carries, middle), high]);
        }
        hash.sum = self.first(sum);
    }
}

/// Eight rows from `first` on, each shifted one byte further: the bits that stay within a 64-bit
/// half, and those that carry into the next. (Shifting across the halves takes fewer steps, but the
/// compiler rewrites those shuffles into irregular ones that take V8 twice as long.)
#[inline(always)]
fn eight_rows(isa: Baseline, hash: &Polyval, first: usize, nibbles: [Vector; 2]) -> [Vector; 2] {
    let (mut within, mut carries) = (isa.zero(), isa.zero());
    eight!(|r| {
        let by_low = isa.lookup(isa.broadcast(hash.table[first + r]), nibbles[0]);
        let by_high = isa.lookup(isa.broadcast(hash.table[16 + first + r]), nibbles[1]);
        let (row, bits) = (isa.xor(by_low, by_high), 8 * r as u32);
        within = isa.xor(within, isa.shift_left(row, bits));
        if r > 0 {
            carries = isa.xor(carries, isa.shift_right(row, 64 - bits));
        }
    });
    [within, carries]
}

/// Divides by `x¹²⁸` a product whose parts are at `x⁰`, `x⁶⁴` and `x¹²⁸`.
///
/// This is both steps of the reduction in [`super::carryless`] at once. Multiplying a half by
/// `x⁶³ + x⁶² + x⁵⁷` gives three shifts to the left, and three to the right in the next half up.
#[inline(always)]
fn reduce(isa: Baseline, [low, middle, high]: [Vector; 3]) -> Vector {
    let high_half = isa.constant(&const { (u128::MAX << 64).to_le_bytes() });
    let middle = isa.turn::<2>(middle);
    let both = isa.xor(isa.xor(low, middle), high);
    let low = isa.xor(low, isa.and(middle, high_half));

    let left = isa.xor(isa.shift_left(low, 63), isa.shift_left(low, 62));
    let left = isa.turn::<2>(isa.xor(left, isa.shift_left(low, 57)));
    let multiplier = isa.xor(low, isa.and(left, high_half));
    let right = isa.xor(isa.shift_right(multiplier, 1), isa.shift_right(multiplier, 2));
    let right = isa.xor(right, isa.shift_right(multiplier, 7));
    isa.xor(isa.xor(both, left), right)
}
