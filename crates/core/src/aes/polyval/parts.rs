//! A message whose parts are summed apart, each from zero. Since each block multiplies all before
//! it by `H`, a part of `n` blocks with the sum `S'` takes `S` to `S · Hⁿ + S'`.

use super::{Order, Polyval};
use crate::cpu::Cpu;
use crate::memory::Input;
use crate::simd::block::Block;
use bytemuck::Zeroable;

/// `x¹²⁸`, by which a product, with its factor `x⁻¹²⁸`, changes nothing.
const ONE: Block = (0xc2_u128 << 120 | 1).to_le_bytes();

impl Polyval {
    /// Goes on as if it had taken in the `length` bytes that `part` did.
    pub fn join(&mut self, cpu: Cpu, part: &Self, length: u64) {
        let mut sum = self.sum;
        let (mut blocks, mut power) = (length.div_ceil(16), self.times_key(cpu, ONE));
        let mut by_power = Self::zeroed();
        while blocks > 0 {
            by_power.set_key(cpu, Order::Polyval, power, Some(16));
            if blocks & 1 == 1 {
                sum = by_power.times_key(cpu, sum);
            }
            (blocks, power) = (blocks >> 1, by_power.times_key(cpu, power));
        }
        self.sum = (u128::from_le_bytes(sum) ^ u128::from_le_bytes(part.sum)).to_le_bytes();
    }

    /// A block of zeros multiplies the sum by the key. The product stays as the sum.
    fn times_key(&mut self, cpu: Cpu, factor: Block) -> Block {
        self.sum = factor;
        self.absorb(cpu, Input::new(&[0; 16]));
        self.sum
    }
}
