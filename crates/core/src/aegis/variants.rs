//! The two bodies of AEGIS, one for each key size. Each works on vectors of blocks, and every lane
//! of a vector belongs to a state of its own.

use super::rounds::Rounds;
use crate::simd::block::Block;
use bytemuck::{Pod, Zeroable};
use core::ops::IndexMut;

const C0: Block = 0x0001_0102_0305_080d_1522_3759_90e9_7962_u128.to_be_bytes();
const C1: Block = 0xdb3d_1855_6dc2_2ff1_2011_3142_73b5_28dd_u128.to_be_bytes();

pub trait Variant: Pod {
    /// `BLOCKS` vectors.
    type State<T: Pod>: Pod + IndexMut<usize, Output = T>;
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
    fn init<S: Rounds>(
        isa: S,
        key: [S::Vector; 2],
        nonce: [S::Vector; 2],
        context: S::Vector,
    ) -> Self::State<S::Vector>;

    /// The specification adds the message to a round key. Adding it after the round gives the same
    /// result, and lets the round start before a decryption has found its plaintext.
    fn update<S: Rounds>(isa: S, s: &mut Self::State<S::Vector>, m: Self::Message<S::Vector>);

    fn keystream<S: Rounds>(isa: S, s: &Self::State<S::Vector>) -> Self::Message<S::Vector>;
}

/// AEGIS-128L and AEGIS-128X.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Aegis128;

impl Variant for Aegis128 {
    type State<T: Pod> = [T; 8];
    type Message<T: Pod> = [T; 2];

    const KEY_BYTES: usize = 16;
    const BLOCKS: usize = 8;
    const INPUTS_AT: &[usize] = &[0, 4];
    const LENGTHS_AT: usize = 2;
    const SHORT_TAG_BLOCKS: usize = 7;

    #[inline(always)]
    fn init<S: Rounds>(
        isa: S,
        [key, _]: [S::Vector; 2],
        [nonce, _]: [S::Vector; 2],
        context: S::Vector,
    ) -> [S::Vector; 8] {
        let (c0, c1) = (isa.constant(&C0), isa.constant(&C1));
        let (kn, kc0, kc1) = (isa.xor(key, nonce), isa.xor(key, c0), isa.xor(key, c1));
        let mut s = [kn, c1, c0, c1, kn, kc0, kc1, kc0];
        for _ in 0..10 {
            s[3] = isa.xor(s[3], context);
            s[7] = isa.xor(s[7], context);
            Self::update(isa, &mut s, [nonce, key]);
        }
        s
    }

    #[inline(always)]
    fn update<S: Rounds>(isa: S, s: &mut [S::Vector; 8], [m0, m1]: [S::Vector; 2]) {
        isa.chain(s);
        s[0] = isa.xor(s[0], m0);
        s[4] = isa.xor(s[4], m1);
    }

    #[inline(always)]
    fn keystream<S: Rounds>(isa: S, s: &[S::Vector; 8]) -> [S::Vector; 2] {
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
    type State<T: Pod> = [T; 6];
    type Message<T: Pod> = [T; 1];

    const KEY_BYTES: usize = 32;
    const BLOCKS: usize = 6;
    const INPUTS_AT: &[usize] = &[0];
    const LENGTHS_AT: usize = 3;
    const SHORT_TAG_BLOCKS: usize = 6;

    #[inline(always)]
    fn init<S: Rounds>(
        isa: S,
        [k0, k1]: [S::Vector; 2],
        [n0, n1]: [S::Vector; 2],
        context: S::Vector,
    ) -> [S::Vector; 6] {
        let (c0, c1) = (isa.constant(&C0), isa.constant(&C1));
        let (k0n0, k1n1) = (isa.xor(k0, n0), isa.xor(k1, n1));
        let mut s = [k0n0, k1n1, c1, c0, isa.xor(k0, c0), isa.xor(k1, c1)];
        for _ in 0..4 {
            for m in [k0, k1, k0n0, k1n1] {
                s[3] = isa.xor(s[3], context);
                s[5] = isa.xor(s[5], context);
                Self::update(isa, &mut s, [m]);
            }
        }
        s
    }

    #[inline(always)]
    fn update<S: Rounds>(isa: S, s: &mut [S::Vector; 6], [m]: [S::Vector; 1]) {
        isa.chain(s);
        s[0] = isa.xor(s[0], m);
    }

    #[inline(always)]
    fn keystream<S: Rounds>(isa: S, s: &[S::Vector; 6]) -> [S::Vector; 1] {
        [isa.xor(isa.xor(isa.xor(s[1], s[4]), s[5]), isa.and(s[2], s[3]))]
    }
}
