//! The modes without a hash. They share one state: round keys and a block that is carried along.

use super::counter::{Counter, Kind};
use super::parallel::{self, Ecb, Xts, with_last_block_padded};
use super::schedule::RoundKeys;
use super::serial;
use crate::abi::{algorithm, counting};
use crate::cipher::{Cipher, MAX_TAG_BYTES};
use crate::cpu::Cpu;
use crate::frame::{Failure, Outcome, Params};
use crate::memory::{Data, Input};
use crate::simd::block::Block;
use bytemuck::{Pod, Zeroable, cast};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    EcbEncrypt,
    EcbDecrypt,
    CbcEncrypt,
    CbcDecrypt,
    Ctr,
    Cfb,
    Cfb8,
    Ofb,
    XtsEncrypt,
    XtsDecrypt,
    Unwrap,
    Wrap,
}
use Mode::*;

impl Mode {
    pub fn numbered(number: u32) -> Result<Self, Failure> {
        Ok(match number {
            algorithm::ECB_ENCRYPT => EcbEncrypt,
            algorithm::ECB_DECRYPT => EcbDecrypt,
            algorithm::CBC_ENCRYPT => CbcEncrypt,
            algorithm::CBC_DECRYPT => CbcDecrypt,
            algorithm::CTR => Ctr,
            algorithm::CFB => Cfb,
            algorithm::CFB8 => Cfb8,
            algorithm::OFB => Ofb,
            algorithm::XTS_ENCRYPT => XtsEncrypt,
            algorithm::XTS_DECRYPT => XtsDecrypt,
            algorithm::UNWRAP_PASS => Unwrap,
            algorithm::WRAP_PASS => Wrap,
            _ => return Err(Failure::Refused),
        })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Chained {
    keys: RoundKeys,
    chain: Block,
    counter: Counter,
}

/// The nonce, which must have `N` bytes.
pub fn nonce<const N: usize>(params: &Params) -> Result<[u8; N], Failure> {
    params.nonce.try_into().or(Err(Failure::Refused))
}

impl Cipher for Chained {
    type Isa = (Cpu, Mode);
    const KEY_BYTES: usize = size_of::<RoundKeys>();

    fn set_key(&mut self, (cpu, mode): Self::Isa, params: &Params) -> Outcome {
        self.keys.expand(cpu, params.key)?;
        if matches!(mode, EcbDecrypt | CbcDecrypt | XtsDecrypt | Unwrap) {
            self.keys.invert(cpu);
        }
        Ok(())
    }

    fn start(&mut self, (_, mode): Self::Isa, params: &Params, _tag: &[u8]) -> Outcome {
        match mode {
            EcbEncrypt | EcbDecrypt => {}
            Wrap | Unwrap => self.chain = cast([nonce(params)?, params.counter.to_le_bytes()]),
            Ctr => {
                let kind = match params.option {
                    counting::COUNT_WHOLE => Kind::Whole,
                    counting::COUNT_LAST_WORD => Kind::Last32,
                    counting::COUNT_FIRST_WORD => Kind::First32,
                    _ => return Err(Failure::Refused),
                };
                self.counter = Counter::new(nonce(params)?, kind);
            }
            _ => self.chain = nonce(params)?,
        }
        Ok(())
    }

    fn seek(&mut self, (_, mode): Self::Isa, offset: u64) -> Outcome {
        if mode != Ctr {
            return Err(Failure::Refused);
        }
        self.counter.skip(offset);
        Ok(())
    }

    fn authenticate(&mut self, (cpu, mode): Self::Isa, mut input: Input) -> Outcome {
        if mode != CbcEncrypt {
            return Err(Failure::Refused);
        }
        serial::cbc_mac(cpu, &self.keys, &mut self.chain, input.take_up_to(input.len() & !15));
        if !input.is_empty() {
            let last: Block = input.read_padded();
            serial::cbc_mac(cpu, &self.keys, &mut self.chain, Input::new(&last));
        }
        Ok(())
    }

    fn encrypt(&mut self, (cpu, mode): Self::Isa, data: Data) -> Outcome {
        let Self { keys, chain, .. } = self;
        match mode {
            EcbEncrypt => parallel::run::<false>(cpu, keys, Ecb, data),
            CbcEncrypt => serial::cbc_encrypt(cpu, keys, chain, data),
            Cfb => with_last_block_padded(data, |data| serial::cfb_encrypt(cpu, keys, chain, data)),
            Cfb8 => serial::cfb8_encrypt(cpu, keys, chain, data),
            Ofb => with_last_block_padded(data, |data| serial::ofb(cpu, keys, chain, data)),
            XtsEncrypt => parallel::run::<false>(cpu, keys, Xts(chain), data),
            Wrap => serial::wrap_pass(cpu, keys, chain, data),
            _ => return Err(Failure::Refused),
        }
        Ok(())
    }

    fn decrypt(&mut self, (cpu, mode): Self::Isa, data: Data) -> Outcome {
        let Self { keys, chain, .. } = self;
        match mode {
            EcbDecrypt => parallel::run::<true>(cpu, keys, Ecb, data),
            CbcDecrypt => parallel::run::<true>(cpu, keys, parallel::CbcDecrypt(chain), data),
            Cfb => with_last_block_padded(data, |data| {
                parallel::run::<false>(cpu, keys, parallel::CfbDecrypt(chain), data)
            }),
            Cfb8 => parallel::cfb8_decrypt(cpu, keys, chain, data),
            Ofb => with_last_block_padded(data, |data| serial::ofb(cpu, keys, chain, data)),
            XtsDecrypt => parallel::run::<true>(cpu, keys, Xts(chain), data),
            Unwrap => serial::unwrap_pass(cpu, keys, chain, data),
            _ => return Err(Failure::Refused),
        }
        Ok(())
    }

    fn finish(
        &mut self,
        _isa: Self::Isa,
        _length: usize,
        tag: &mut [u8; MAX_TAG_BYTES],
    ) -> Outcome {
        tag[..16].copy_from_slice(&self.chain);
        Ok(())
    }

    fn xor(&mut self, (cpu, mode): Self::Isa, data: Data) -> Outcome {
        if mode != Ctr {
            return Err(Failure::Refused);
        }
        self.counter.xor(cpu, &self.keys, data);
        Ok(())
    }
}
