//! The MACs of several messages, each under its own key and in a vector lane of its own.

use super::lanes::{Field, MAX_LANES, block_in};
use super::radix26::Radix26;
use super::{Poly1305, fold};
use crate::memory::Input;
use crate::simd::{Longs, Portable};
use bytemuck::Zeroable;

/// `S::LANES` MACs. Wherever a function is asked for `i`, that is the number of one of them.
pub struct Macs<S: Longs> {
    isa: S,
    /// Each MAC alone, for its key.
    each: [Poly1305; MAX_LANES],
    r: <Radix26<S> as Field>::Factor,
    h: [S::Vector; 5],
}

impl<S: Longs> Macs<S> {
    #[inline(always)]
    pub fn new(isa: S, key: impl Fn(usize) -> [u8; 32]) -> Self {
        let (field, zero) = (Radix26(isa), isa.splat(0));
        let mut each = [Poly1305::zeroed(); MAX_LANES];
        for i in 0..S::LANES {
            each[i] = Poly1305::new(key(i));
        }
        let [low, high] = gather(isa, |i| each[i].r);
        Self { isa, each, r: field.factor(field.split([low, high, zero])), h: [zero; 5] }
    }

    /// Each takes in its `message`, of less than 2^32 bytes, and then zeros up to a whole block.
    #[inline(always)]
    pub fn update_zero_padded<'a>(&mut self, message: impl Fn(usize) -> Input<'a>) {
        let (isa, field) = (self.isa, Radix26(self.isa));
        let (mut messages, mut longest) = ([Input::new(&[]); MAX_LANES], 0);
        for i in 0..S::LANES {
            messages[i] = message(i);
            longest = longest.max(messages[i].len());
        }
        let [length, minus_length] = gather(isa, |i| {
            let length = messages[i].len() as u64;
            [length, length.wrapping_neg()]
        });

        for at in (0..longest).step_by(16) {
            let [low, high] = gather(
                isa,
                #[inline(always)]
                |i| block_at(messages[i], at),
            );
            let (before, mut sum) =
                (field.across_turns(self.h), field.split([low, high, isa.splat(1)]));
            // Below 2^27 + 2^11, so five products with the limbs of 5r stay below 2^59.
            for k in 0..5 {
                sum[k] = isa.add(sum[k], before[k]);
            }
            let after = field.carry(field.add_product([isa.splat(0); 5], sum, &self.r));

            // A lane whose message has ended keeps its sum. Of `at - length` and `length - at - 1`
            // exactly one is negative, and its high half is a mask as wide as any limb.
            let goes_on = isa.shift_right(isa.add(minus_length, isa.splat(at as u64)), 32);
            let has_ended = isa.shift_right(isa.add(length, isa.splat(!(at as u64))), 32);
            for k in 0..5 {
                self.h[k] = isa.or(isa.and(after[k], goes_on), isa.and(before[k], has_ended));
            }
        }
    }

    /// Gives `take` each number and its tag.
    #[inline(always)]
    pub fn finish(self, mut take: impl FnMut(usize, [u64; 2])) {
        let limbs: &[u64] = bytemuck::cast_slice(&self.h);
        for lane in 0..S::LANES {
            let h = Radix26(Portable).total(core::array::from_fn(|k| limbs[k * S::LANES + lane]));
            let i = block_in::<S>(lane);
            take(i, Poly1305 { h: fold(h), ..self.each[i] }.tag());
        }
    }
}

/// The low halves of one block for each MAC, and the high halves.
#[inline(always)]
fn gather<S: Longs>(isa: S, block: impl Fn(usize) -> [u64; 2]) -> [S::Vector; 2] {
    let mut vectors = [isa.splat(0); 2];
    let blocks: &mut [[u64; 2]] = bytemuck::cast_slice_mut(&mut vectors);
    for i in 0..S::LANES {
        blocks[i] = block(i);
    }
    isa.unzip(vectors)
}

/// The 16 bytes from `at`, with zeros past the end of `message`.
#[inline(always)]
fn block_at(mut message: Input, at: usize) -> [u64; 2] {
    if at + 16 <= message.len() {
        return message.read(at);
    }
    message.take_up_to(at);
    if message.is_empty() { [0; 2] } else { message.read_padded() }
}
