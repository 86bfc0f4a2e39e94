//! Salsa20 and XSalsa20, and NaCl's secretbox over the latter (Bernstein, "Cryptography in NaCl").

// wasm-stack: 1024 bytes

use crate::abi::algorithm::{SALSA_STREAM, SECRETBOX};
use crate::arx::{Core, Direction, Stream, Unauthenticated, xor_and_authenticate};
use crate::cipher::{Cipher, MAX_TAG_BYTES, drive};
use crate::cpu::Cpu;
use crate::frame::{Call, Failure, Outcome, Params};
use crate::memory::Data;
use crate::poly1305::Poly1305;
use crate::simd::Words;
use bytemuck::{Pod, Zeroable};

pub fn run(call: &mut Call) -> Outcome {
    match call.algorithm {
        SALSA_STREAM => drive::<Unauthenticated<Salsa>>(call.cpu, call),
        SECRETBOX => drive::<Secretbox>(call.cpu, call),
        _ => Err(Failure::Refused),
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Salsa;

impl Core for Salsa {
    const CONSTANTS_AT: [usize; 4] = [0, 5, 10, 15];
    const KEY_AT: [usize; 8] = [1, 2, 3, 4, 11, 12, 13, 14];
    const INPUT_AT: [usize; 4] = [6, 7, 8, 9];
    const COUNTER_AT: usize = 8;
    const NONCE_AT: usize = 6;

    // Columns, then rows, each starting on the diagonal.
    const QUARTERS: [[[usize; 4]; 4]; 2] = [
        [[0, 4, 8, 12], [5, 9, 13, 1], [10, 14, 2, 6], [15, 3, 7, 11]],
        [[0, 1, 2, 3], [5, 6, 7, 4], [10, 11, 8, 9], [15, 12, 13, 14]],
    ];

    #[inline(always)]
    fn line<S: Words, const LINE: usize>(isa: S, words: [S::Vector; 4]) -> [S::Vector; 4] {
        let [mut a, mut b, mut c, mut d] = words;
        match LINE {
            0 => b = isa.pin(isa.xor(b, isa.rotate::<7, 25>(isa.add(a, d)))),
            1 => c = isa.pin(isa.xor(c, isa.rotate::<9, 23>(isa.add(b, a)))),
            2 => d = isa.pin(isa.xor(d, isa.rotate::<13, 19>(isa.add(c, b)))),
            _ => a = isa.pin(isa.xor(a, isa.rotate::<18, 14>(isa.add(d, c)))),
        }
        [a, b, c, d]
    }

    // Both ways this is a transposition of the matrix.
    #[inline(always)]
    fn realign<S: Words>(isa: S, [a, b, c, d]: [S::Vector; 4], _after: usize) -> [S::Vector; 4] {
        [a, isa.turn::<1>(d), isa.turn::<2>(c), isa.turn::<3>(b)]
    }

    // Transposing gives the columns, each starting on the diagonal. Turn them to start at the top.
    #[inline(always)]
    fn to_rows<S: Words>(isa: S, lanes: [S::Vector; 4]) -> [S::Vector; 4] {
        let [a, b, c, d] = isa.transpose_words(lanes);
        isa.transpose_words([a, isa.turn::<3>(b), isa.turn::<2>(c), isa.turn::<1>(d)])
    }
}

/// The first 32 bytes of keystream are the Poly1305 key, and the rest encrypts the message.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Secretbox {
    stream: Stream,
    mac: Poly1305,
}

impl Secretbox {
    fn transform(&mut self, cpu: Cpu, direction: Direction, data: Data) {
        let Self { stream, mac } = self;
        xor_and_authenticate::<Salsa>(stream, mac, Poly1305::update, cpu, direction, data);
    }
}

impl Cipher for Secretbox {
    type Isa = Cpu;
    const KEY_BYTES: usize = Stream::KEY_BYTES;

    fn set_key(&mut self, _cpu: Cpu, params: &Params) -> Outcome {
        self.stream.set_key(params.key)
    }

    fn start(&mut self, cpu: Cpu, params: &Params, _tag: &[u8]) -> Outcome {
        self.stream.start::<Salsa>(params)?;
        self.mac = Poly1305::new(self.stream.next::<Salsa, 32>(cpu, params));
        Ok(())
    }

    fn seek(&mut self, cpu: Cpu, offset: u64) -> Outcome {
        self.stream.skip::<Salsa>(cpu, offset);
        self.mac.begin_part();
        Ok(())
    }

    fn join(&mut self, _cpu: Cpu, part: &Self, length: u64) -> Outcome {
        self.mac.join(&part.mac, length);
        Ok(())
    }

    fn encrypt(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.transform(cpu, Direction::Encrypt, data);
        Ok(())
    }

    fn decrypt(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.transform(cpu, Direction::Decrypt, data);
        Ok(())
    }

    fn finish(&mut self, cpu: Cpu, length: usize, tag: &mut [u8; MAX_TAG_BYTES]) -> Outcome {
        self.mac.finish(cpu, length, tag)
    }
}
