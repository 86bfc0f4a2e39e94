//! The two bodies of AEGIS, one for each key size. Each works on vectors of blocks, and every lane
//! of a vector belongs to a state of its own.

use super::ring::{Ring, Rings};
use crate::simd::block::Block;
use bytemuck::{Pod, Zeroable};
use core::ops::IndexMut;

const C0: Block = 0x0001_0102_0305_080d_1522_3759_90e9_7962_u128.to_be_bytes();
const C1: Block = 0xdb3d_1855_6dc2_2ff1_2011_3142_73b5_28dd_u128.to_be_bytes();

pub trait Variant: Pod {
    /// A vector for each of `INPUTS_AT`.
    type Message<T: Pod>: Pod + IndexMut<usize, Output = T>;

    /// Also the length of the nonce.
    const KEY_BYTES: usize;
    const BLOCKS: usize;
    /// The blocks to which an update adds its message.
    const INPUTS_AT: &[usize];
    /// The block to which Finalize adds the lengths.
    const LENGTHS_AT: usize;
    /// A 16-byte tag is the sum of this many blocks.
    const SHORT_TAG_BLOCKS: usize;

    /// `context` tells the lanes apart.
    fn init<S: Rings>(
        isa: S,
        key: [S::Vector; 2],
        nonce: [S::Vector; 2],
        context: S::Vector,
    ) -> Ring<S>;

    /// The specification adds the message to a round key. Adding it after the round gives the same
    /// result, and lets the round start before a decryption has found its plaintext.
    fn update<S: Rings>(isa: S, s: &mut Ring<S>, m: Self::Message<S::Vector>);

    fn keystream<S: Rings>(isa: S, s: [S::Vector; 8]) -> Self::Message<S::Vector>;
}

/// AEGIS-128L and AEGIS-128X.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Aegis128;

impl Variant for Aegis128 {
    type Message<T: Pod> = [T; 2];

    const KEY_BYTES: usize = 16;
    const BLOCKS: usize = 8;
    const INPUTS_AT: &[usize] = &[0, 4];
    const LENGTHS_AT: usize = 2;
    const SHORT_TAG_BLOCKS: usize = 7;

    #[inline(always)]
    fn init<S: Rings>(
        isa: S,
        [key, _]: [S::Vector; 2],
        [nonce, _]: [S::Vector; 2],
        context: S::Vector,
    ) -> Ring<S> {
        let (c0, c1) = (isa.constant(&C0), isa.constant(&C1));
        let (kn, kc0, kc1) = (isa.xor(key, nonce), isa.xor(key, c0), isa.xor(key, c1));
        let mut s = isa.ring([kn, c1, c0, c1, kn, kc0, kc1, kc0]);
        for _ in 0..10 {
            isa.add::<3>(&mut s, context);
            isa.add::<7>(&mut s, context);
            Self::update(isa, &mut s, [nonce, key]);
        }
        s
    }

    #[inline(always)]
    fn update<S: Rings>(isa: S, s: &mut Ring<S>, [m0, m1]: [S::Vector; 2]) {
        isa.advance::<8>(s);
        isa.add::<0>(s, m0);
        isa.add::<4>(s, m1);
    }

    #[inline(always)]
    fn keystream<S: Rings>(isa: S, s: [S::Vector; 8]) -> [S::Vector; 2] {
        let z0 = isa.xor(isa.xor(s[1], s[6]), isa.and(s[2], s[3]));
        let z1 = isa.xor(isa.xor(s[2], s[5]), isa.and(s[6], s[7]));
        [z0, z1]
    }
}

/// AEGIS-256 and AEGIS-256X.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Aegis256;

impl Variant for Aegis256 {
    type Message<T: Pod> = [T; 1];

    const KEY_BYTES: usize = 32;
    const BLOCKS: usize = 6;
    const INPUTS_AT: &[usize] = &[0];
    const LENGTHS_AT: usize = 3;
    const SHORT_TAG_BLOCKS: usize = 6;

    #[inline(always)]
    fn init<S: Rings>(
        isa: S,
        [k0, k1]: [S::Vector; 2],
        [n0, n1]: [S::Vector; 2],
        context: S::Vector,
    ) -> Ring<S> {
        let (c0, c1) = (isa.constant(&C0), isa.constant(&C1));
        let (k0n0, k1n1) = (isa.xor(k0, n0), isa.xor(k1, n1));
        let (k0c0, k1c1, unused) = (isa.xor(k0, c0), isa.xor(k1, c1), isa.zero());
        let mut s = isa.ring([k0n0, k1n1, c1, c0, k0c0, k1c1, unused, unused]);
        let messages = [k0, k1, k0n0, k1n1];
        for i in 0..16 {
            isa.add::<3>(&mut s, context);
            isa.add::<5>(&mut s, context);
            Self::update(isa, &mut s, [messages[i % 4]]);
        }
        s
    }

    #[inline(always)]
    fn update<S: Rings>(isa: S, s: &mut Ring<S>, [m]: [S::Vector; 1]) {
        isa.advance::<6>(s);
        isa.add::<0>(s, m);
    }

    #[inline(always)]
    fn keystream<S: Rings>(isa: S, s: [S::Vector; 8]) -> [S::Vector; 1] {
        [isa.xor(isa.xor(isa.xor(s[1], s[4]), s[5]), isa.and(s[2], s[3]))]
    }
}
