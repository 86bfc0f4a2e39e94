//! Filling one segment, and choosing the block that each refers to (RFC 9106, section 3.4).
//!
//! That block is seldom in a cache, and fetching it takes longer than compressing it. So it is
//! chosen, and asked for, while the block before is still being computed.

use super::compress::{Scratch, compress};
use super::{Argon2, BLOCK_LINES, SLICES, Variant};
use crate::kdf::cells::{self, Line};
use crate::simd::Pairs;
use bytemuck::Zeroable;
use core::cell::Cell;
use core::ops::Range;

/// The values of `J_1 || J_2` in one block.
const ADDRESSES: usize = 128;

pub struct Segment<'a> {
    pub argon2: &'a Argon2,
    pub work: &'a [Cell<Line>],
    pub pass: u32,
    pub slice: usize,
    pub lane: usize,
}

impl<'a> Segment<'a> {
    /// Computes the blocks of the segment that have these indexes.
    #[inline(always)]
    pub fn fill<S: Pairs>(&self, isa: S, indexes: Range<usize>) {
        let Self { argon2, pass, slice, .. } = *self;
        let is_independent = match argon2.variant {
            Variant::D => false,
            Variant::I => true,
            Variant::Id => pass == 0 && slice < SLICES / 2,
        };
        let keeps_old = pass > 0 && argon2.costs.version == 0x13;
        // `H'` made the first two blocks of a lane.
        let first = if self.is_first() { indexes.start.max(2) } else { indexes.start };
        if first >= indexes.end {
            return;
        }

        let mut scratch = Scratch::zeroed();
        let addresses = &blank();
        let address = |index: usize| cells::view::<u64>(addresses)[index % ADDRESSES].get();
        let column = slice * argon2.segment + first;
        let mut previous = self.own(column.checked_sub(1).unwrap_or(argon2.columns() - 1));
        let mut next = if is_independent {
            self.make_addresses(isa, first, addresses);
            self.reference(first, address(first))
        } else {
            self.reference(first, cells::view::<u64>(previous)[0].get())
        };

        for index in first..indexes.end {
            let (reference, block) = (next, self.own(slice * argon2.segment + index));
            if is_independent {
                if (index + 1) % ADDRESSES == 0 {
                    self.make_addresses(isa, index + 1, addresses);
                }
                next = self.reference(index + 1, address(index + 1));
                cells::prefetch(next);
            }
            compress(
                isa,
                [previous, reference],
                block,
                keeps_old,
                &mut scratch,
                #[inline(always)]
                || {
                    if !is_independent {
                        next = self.reference(index + 1, cells::view::<u64>(block)[0].get());
                        cells::prefetch(next);
                    }
                },
            );
            previous = block;
        }
    }

    #[inline(always)]
    fn is_first(&self) -> bool {
        self.pass == 0 && self.slice == 0
    }

    #[inline(always)]
    fn own(&self, column: usize) -> &'a [Cell<Line>] {
        self.argon2.block(self.work, self.lane, column)
    }

    /// Section 3.4.2: the block `B[l][z]` that `J_1 || J_2` selects for the block at `index`.
    #[inline(always)]
    fn reference(&self, index: usize, j: u64) -> &'a [Cell<Line>] {
        let Argon2 { lanes, segment, .. } = *self.argon2;
        let (j1, j2) = (j & 0xffff_ffff, (j >> 32) as u32);
        let l =
            if self.is_first() || lanes == 1 { self.lane } else { (j2 % lanes as u32) as usize };

        // `W` is the last three finished segments, or as many as there are, and in this lane also
        // the blocks since. It leaves out the previous block, and at index 0 any lane's last.
        let (start, finished) = match self.pass {
            0 => (0, self.slice * segment),
            _ => ((self.slice + 1) * segment, (SLICES - 1) * segment),
        };
        let own = usize::from(l == self.lane);
        let w = finished + own * index - (own | usize::from(index == 0));

        let x = (j1 * j1) >> 32;
        let y = (w as u64 * x) >> 32;
        let z = start + w - 1 - y as usize;
        self.argon2.block(self.work, l, z.checked_sub(SLICES * segment).unwrap_or(z))
    }

    /// Section 3.4.1.2: the block of addresses that has the one for `index`.
    #[inline(always)]
    fn make_addresses<S: Pairs>(&self, isa: S, index: usize, addresses: &[Cell<Line>]) {
        let Self { argon2, pass, slice, lane, .. } = *self;
        let (t, y) = (argon2.costs.t as usize, argon2.variant as usize);
        let numbers = [pass as usize, lane, slice, argon2.blocks(), t, y, 1 + index / ADDRESSES];
        isa.vectorize(
            #[inline(always)]
            || {
                let (zero, input, middle) = (&blank(), &blank(), &blank());
                for (word, number) in cells::view::<u64>(input).iter().zip(numbers) {
                    word.set(number as u64);
                }
                for (from, to) in [(input, &middle[..]), (middle, addresses)] {
                    compress(isa, [zero, from], to, false, &mut Scratch::zeroed(), || ());
                }
            },
        );
    }
}

#[inline(always)]
fn blank() -> [Cell<Line>; BLOCK_LINES] {
    core::array::from_fn(|_| Cell::new(Line::zeroed()))
}
