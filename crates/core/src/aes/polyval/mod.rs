//! POLYVAL (RFC 8452), and GHASH (NIST SP 800-38D) by way of it.
//!
//! A block is a little-endian polynomial modulo `x¹²⁸ + x¹²⁷ + x¹²⁶ + x¹²¹ + 1`, and each one turns
//! the sum `S` into `(S + block) · H · x⁻¹²⁸`. GHASH is the same with the bytes of every block
//! reversed and `H` multiplied by `x` (RFC 8452, appendix A).

pub mod carryless;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
mod nibbles;
mod parts;

use super::backend::with_narrow;
use super::counter::{REVERSED, UNCHANGED};
use crate::cipher::{Cipher, MAX_TAG_BYTES};
use crate::cpu::Cpu;
use crate::frame::{Failure, Outcome, Params};
use crate::memory::Input;
use crate::simd::block::{Block, Blocks, with_aes_instructions};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Polyval,
    Ghash,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Polyval {
    /// What the [`Multiplier`] derives from `H`.
    table: [Block; 32],
    /// How many powers of `H` the table has, if that is what it holds.
    powers: u64,
    order: u64,
    sum: Block,
}

/// A way to multiply by `H`, on one lane.
trait Multiplier: Blocks {
    /// Fills the table, for a message of about this many blocks.
    fn prepare(self, hash: &mut Polyval, h: u128, blocks: usize);
    /// Takes in whole blocks.
    fn absorb(self, hash: &mut Polyval, blocks: Input);
}

fn times_x(a: u128) -> u128 {
    a << 1 ^ (a as i128 >> 127) as u128 & (0xc2 << 120 | 1)
}

impl Polyval {
    pub const KEY_BYTES: usize = core::mem::offset_of!(Self, sum);

    /// `length` is the most that will be hashed under this key, if that is known.
    pub fn set_key(&mut self, cpu: Cpu, order: Order, key: Block, length: Option<usize>) {
        let h = match order {
            Order::Polyval => u128::from_le_bytes(key),
            Order::Ghash => times_x(u128::from_be_bytes(key)),
        };
        self.order = order as u64;
        let blocks = length.unwrap_or(usize::MAX) / 16;
        with_narrow!(cpu, |isa| isa.prepare(self, h, blocks));
        if blocks >= 2 * super::backend::BATCH {
            with_aes_instructions!(cpu, |isa| carryless::add_wide_powers(isa, self, blocks));
        }
    }

    pub fn start(&mut self) {
        self.sum = [0; 16];
    }

    /// Takes in `input`, padded with zeros to a whole block.
    pub fn update(&mut self, cpu: Cpu, mut input: Input) {
        if input.len() >= 16 * super::backend::BATCH {
            with_aes_instructions!(cpu, |isa| carryless::absorb_batches(isa, self, &mut input));
        }
        if input.len() >= 16 {
            self.absorb(cpu, input.take_up_to(input.len() & !15));
        }
        if !input.is_empty() {
            self.absorb(cpu, Input::new(&input.read_padded::<Block>()));
        }
    }

    #[inline(never)]
    fn absorb(&mut self, cpu: Cpu, blocks: Input) {
        with_narrow!(cpu, |isa| isa.absorb(self, blocks));
    }

    pub fn digest(&self) -> u128 {
        let sum = u128::from_le_bytes(self.sum);
        if self.order == Order::Ghash as u64 { sum.swap_bytes() } else { sum }
    }

    /// The shuffle that each block of input goes through.
    #[inline(always)]
    fn byte_order<S: Blocks>(&self, isa: S) -> S::Vector {
        isa.constant(if self.order == Order::Ghash as u64 { &REVERSED } else { &UNCHANGED })
    }
}

/// The hash as an algorithm of its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mac(Polyval);

impl Cipher for Mac {
    type Isa = (Cpu, Order);
    const KEY_BYTES: usize = Polyval::KEY_BYTES;

    fn set_key(&mut self, (cpu, order): Self::Isa, params: &Params) -> Outcome {
        let key = params.key.try_into().or(Err(Failure::Refused))?;
        self.0.set_key(cpu, order, key, params.whole_length);
        Ok(())
    }

    fn start(&mut self, _isa: Self::Isa, _params: &Params, _tag: &[u8]) -> Outcome {
        self.0.start();
        Ok(())
    }

    fn authenticate(&mut self, (cpu, _): Self::Isa, input: Input) -> Outcome {
        self.0.update(cpu, input);
        Ok(())
    }

    fn finish(
        &mut self,
        _isa: Self::Isa,
        _length: usize,
        tag: &mut [u8; MAX_TAG_BYTES],
    ) -> Outcome {
        tag[..16].copy_from_slice(&self.0.digest().to_le_bytes());
        Ok(())
    }
}
