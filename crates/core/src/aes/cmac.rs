//! CMAC (NIST SP 800-38B): a CBC-MAC whose last block is masked.

use super::schedule::RoundKeys;
use super::serial::{cbc_mac, encrypt_block};
use crate::cipher::{Cipher, MAX_TAG_BYTES};
use crate::cpu::Cpu;
use crate::frame::{Outcome, Params};
use crate::memory::Input;
use crate::simd::block::Block;
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Cmac {
    keys: RoundKeys,
    chain: Block,
    /// The latest block, padded with zeros. It waits here until it is known not to be the last.
    held: Block,
    held_length: u64,
}

/// Multiplies by `x`, modulo `x¹²⁸ + x⁷ + x² + x + 1`.
#[inline(always)]
pub fn double(a: u128) -> u128 {
    a << 1 ^ (a as i128 >> 127) as u128 & 0x87
}

impl Cipher for Cmac {
    type Isa = Cpu;
    const KEY_BYTES: usize = size_of::<RoundKeys>();

    fn set_key(&mut self, cpu: Cpu, params: &Params) -> Outcome {
        self.keys.expand(cpu, params.key)
    }

    fn start(&mut self, _cpu: Cpu, _params: &Params, _tag: &[u8]) -> Outcome {
        (self.chain, self.held, self.held_length) = ([0; 16], [0; 16], 0);
        Ok(())
    }

    fn authenticate(&mut self, cpu: Cpu, mut input: Input) -> Outcome {
        if input.is_empty() {
            return Ok(());
        }
        if self.held_length > 0 {
            cbc_mac(cpu, &self.keys, &mut self.chain, Input::new(&self.held));
        }
        cbc_mac(cpu, &self.keys, &mut self.chain, input.take_up_to((input.len() - 1) & !15));
        (self.held, self.held_length) = (input.read_padded(), input.len() as u64);
        Ok(())
    }

    fn finish(&mut self, cpu: Cpu, _length: usize, tag: &mut [u8; MAX_TAG_BYTES]) -> Outcome {
        let mut subkey = double(u128::from_be_bytes(encrypt_block(cpu, &self.keys, [0; 16])));
        let mut last = self.held;
        if let Some(padding) = last.get_mut(self.held_length as usize) {
            *padding = 0x80;
            subkey = double(subkey);
        }
        let masked = u128::from_be_bytes(last) ^ subkey ^ u128::from_be_bytes(self.chain);
        tag[..16].copy_from_slice(&encrypt_block(cpu, &self.keys, masked.to_be_bytes()));
        Ok(())
    }
}
