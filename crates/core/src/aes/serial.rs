//! The modes in which each block waits for the one before. They ignore a last partial block.

use super::backend::{Aes, Backend, with_narrow};
use super::schedule::RoundKeys;
use crate::cpu::Cpu;
use crate::memory::{Data, Input};
use crate::simd::block::{Block, Blocks};
use bytemuck::cast;

pub fn cbc_encrypt(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, mut data: Data) {
    with_narrow!(cpu, |isa| {
        let (aes, mut data) = (isa.single::<false>(keys), data.reborrow());
        let mut ciphertext = isa.broadcast(*chain);
        while let Some(mut block) = data.take(16) {
            [ciphertext] = aes.apply([isa.xor(ciphertext, block.read(0))]);
            block.write(0, ciphertext);
        }
        *chain = isa.first(ciphertext);
    })
}

pub fn cbc_mac(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, input: Input) {
    with_narrow!(cpu, |isa| {
        let (aes, mut input) = (isa.single::<false>(keys), input);
        let mut ciphertext = isa.broadcast(*chain);
        while let Some(block) = input.take(16) {
            [ciphertext] = aes.apply([isa.xor(ciphertext, block.read(0))]);
        }
        *chain = isa.first(ciphertext);
    })
}

pub fn encrypt_block(cpu: Cpu, keys: &RoundKeys, mut block: Block) -> Block {
    cbc_mac(cpu, keys, &mut block, Input::new(&[0; 16]));
    block
}

pub fn cfb_encrypt(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, mut data: Data) {
    with_narrow!(cpu, |isa| {
        let (aes, mut data) = (isa.single::<false>(keys), data.reborrow());
        let mut ciphertext = isa.broadcast(*chain);
        while let Some(mut block) = data.take(16) {
            ciphertext = isa.xor(aes.apply([ciphertext])[0], block.read(0));
            block.write(0, ciphertext);
        }
        *chain = isa.first(ciphertext);
    })
}

/// The chain is the latest block of keystream.
pub fn ofb(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, mut data: Data) {
    with_narrow!(cpu, |isa| {
        let (aes, mut data) = (isa.single::<false>(keys), data.reborrow());
        let mut keystream = isa.broadcast(*chain);
        while let Some(mut block) = data.take(16) {
            [keystream] = aes.apply([keystream]);
            block.write(0, isa.xor(keystream, block.read(0)));
        }
        *chain = isa.first(keystream);
    })
}

/// The chain is the last 16 bytes of ciphertext.
pub fn cfb8_encrypt(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, mut data: Data) {
    with_narrow!(cpu, |isa| {
        let (aes, mut data) = (isa.single::<false>(keys), data.reborrow());
        let mut window = u128::from_le_bytes(*chain);
        while let Some(mut byte) = data.take(1) {
            let [keystream] = aes.apply([cast(window)]);
            let ciphertext = byte.read::<u8>(0) ^ isa.first(keystream)[0];
            byte.write(0, ciphertext);
            window = window >> 8 | u128::from(ciphertext) << 120;
        }
        *chain = window.to_le_bytes();
    })
}

/// One of the six passes of RFC 3394, section 2.2.1. The chain is `A`, then `t` in little-endian.
pub fn wrap_pass(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, mut data: Data) {
    with_narrow!(cpu, |isa| {
        let (aes, mut data) = (isa.single::<false>(keys), data.reborrow());
        let [mut a, mut t]: [u64; 2] = cast(*chain);
        while let Some(mut half) = data.take(8) {
            let [first, second]: [u64; 2] = cast(aes.apply([cast([a, half.read(0)])]));
            half.write(0, second);
            (a, t) = (first ^ t.to_be(), t.wrapping_add(1));
        }
        *chain = cast([a, t]);
    })
}

/// The reverse (section 2.2.2): from the last half to the first, with `t` counting down.
pub fn unwrap_pass(cpu: Cpu, keys: &RoundKeys, chain: &mut Block, mut data: Data) {
    with_narrow!(cpu, |isa| {
        let (aes, mut data) = (isa.single::<true>(keys), data.reborrow());
        let [mut a, mut t]: [u64; 2] = cast(*chain);
        for half in (0..data.len() / 8).rev() {
            let block = cast([a ^ t.to_be(), data.read(8 * half)]);
            let [first, second]: [u64; 2] = cast(aes.apply([block]));
            data.write(8 * half, second);
            (a, t) = (first, t.wrapping_sub(1));
        }
        *chain = cast([a, t]);
    })
}
