//! One block in an integer.

use super::{Block, Blocks, Carryless};
use crate::simd::Portable;
use bytemuck::cast;

impl Blocks for Portable {
    type Vector = u128;

    #[inline(always)]
    fn xor(self, a: u128, b: u128) -> u128 {
        a ^ b
    }
    #[inline(always)]
    fn and(self, a: u128, b: u128) -> u128 {
        a & b
    }
    #[inline(always)]
    fn shift_left(self, a: u128, bits: u32) -> u128 {
        cast([(a as u64) << bits, ((a >> 64) as u64) << bits])
    }
    #[inline(always)]
    fn shift_right(self, a: u128, bits: u32) -> u128 {
        cast([a as u64 >> bits, (a >> 64) as u64 >> bits])
    }
    #[inline(always)]
    fn turn<const BY: i32>(self, a: u128) -> u128 {
        a.rotate_right(32 * BY as u32)
    }
    #[inline(always)]
    fn shuffle(self, a: u128, order: u128) -> u128 {
        let (bytes, mut result): (Block, Block) = (cast(a), cast(order));
        for byte in &mut result {
            *byte = bytes.get(usize::from(*byte)).copied().unwrap_or(0);
        }
        cast(result)
    }
}

impl Carryless for Portable {
    #[inline(always)]
    fn multiply_low(self, a: u128, b: u128) -> u128 {
        multiply_64(a as u64, b as u64)
    }
    #[inline(always)]
    fn multiply_high(self, a: u128, b: u128) -> u128 {
        multiply_64((a >> 64) as u64, (b >> 64) as u64)
    }
}

/// Karatsuba's three products.
#[inline(never)]
fn multiply_64(a: u64, b: u64) -> u128 {
    let low = multiply_32(a as u32, b as u32);
    let high = multiply_32((a >> 32) as u32, (b >> 32) as u32);
    let middle = multiply_32((a ^ a >> 32) as u32, (b ^ b >> 32) as u32) ^ low ^ high;
    u128::from(low) ^ u128::from(middle) << 32 ^ u128::from(high) << 64
}

/// A carry-less product from integer ones. With only every fourth bit of each factor kept, a column
/// of the product sums at most eight ones, so its carries stop short of the next column in use.
#[inline(always)]
fn multiply_32(a: u32, b: u32) -> u64 {
    let every_fourth = |bits: u64, from: usize| bits & 0x1111_1111_1111_1111 << (from % 4);
    let mut product = 0;
    for column in 0..4 {
        let mut sum = 0;
        for i in 0..4 {
            sum ^= every_fourth(a.into(), i).wrapping_mul(every_fourth(b.into(), 4 + column - i));
        }
        product |= every_fourth(sum, column);
    }
    product
}
