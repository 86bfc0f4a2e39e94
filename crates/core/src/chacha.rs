//! ChaCha, and ChaCha20-Poly1305 (RFC 8439). A 24-byte nonce makes either its XChaCha form
//! (draft-irtf-cfrg-xchacha).

// wasm-stack: 1024 bytes

use crate::abi::algorithm::{CHACHA_POLY1305, CHACHA_STREAM};
use crate::arx::{Core, Direction, Stream, Unauthenticated, xor_and_authenticate};
use crate::cipher::{Cipher, MAX_TAG_BYTES, drive};
use crate::cpu::Cpu;
use crate::frame::{Call, Failure, Outcome, Params};
use crate::memory::{Data, Input};
use crate::poly1305::Poly1305;
use crate::simd::Words;
use bytemuck::{Pod, Zeroable};

pub fn run(call: &mut Call) -> Outcome {
    match call.algorithm {
        CHACHA_STREAM => drive::<Unauthenticated<ChaCha>>(call.cpu, call),
        CHACHA_POLY1305 => drive::<ChaChaPoly1305>(call.cpu, call),
        _ => Err(Failure::Refused),
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ChaCha;

impl Core for ChaCha {
    const CONSTANTS_AT: [usize; 4] = [0, 1, 2, 3];
    const KEY_AT: [usize; 8] = [4, 5, 6, 7, 8, 9, 10, 11];
    const INPUT_AT: [usize; 4] = [12, 13, 14, 15];
    const COUNTER_AT: usize = 12;
    const NONCE_AT: usize = 14;

    // Columns, then diagonals.
    const QUARTERS: [[[usize; 4]; 4]; 2] = [
        [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]],
        [[3, 4, 9, 14], [0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13]],
    ];

    #[inline(always)]
    fn line<S: Words, const LINE: usize>(isa: S, words: [S::Vector; 4]) -> [S::Vector; 4] {
        let [mut a, mut b, mut c, mut d] = words;
        match LINE {
            0 | 2 => a = isa.add(a, b),
            _ => c = isa.add(c, d),
        }
        match LINE {
            0 => d = isa.pin(isa.rotate::<16, 16>(isa.xor(d, a))),
            1 => b = isa.pin(isa.rotate::<12, 20>(isa.xor(b, c))),
            2 => d = isa.pin(isa.rotate::<8, 24>(isa.xor(d, a))),
            _ => b = isa.pin(isa.rotate::<7, 25>(isa.xor(b, c))),
        }
        [a, b, c, d]
    }

    // `b` is the last to be ready and the first to be needed, so it is the one that stays put.
    #[inline(always)]
    fn realign<S: Words>(isa: S, [a, b, c, d]: [S::Vector; 4], after: usize) -> [S::Vector; 4] {
        match after {
            0 => [isa.turn::<3>(a), b, isa.turn::<1>(c), isa.turn::<2>(d)],
            _ => [isa.turn::<1>(a), b, isa.turn::<3>(c), isa.turn::<2>(d)],
        }
    }

    #[inline(always)]
    fn to_rows<S: Words>(_isa: S, lanes: [S::Vector; 4]) -> [S::Vector; 4] {
        lanes
    }
}

/// RFC 8439, section 2.8.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ChaChaPoly1305 {
    stream: Stream,
    mac: Poly1305,
    /// The bytes of associated data and of ciphertext, which are also the last block of the MAC.
    lengths: [u64; 2],
}

impl ChaChaPoly1305 {
    #[inline(always)]
    fn transform(&mut self, cpu: Cpu, direction: Direction, data: Data) {
        let Self { stream, mac, lengths } = self;
        lengths[1] = lengths[1].wrapping_add(data.len() as u64);
        let update = Poly1305::update_zero_padded;
        xor_and_authenticate::<ChaCha>(stream, mac, update, cpu, direction, data);
    }
}

impl Cipher for ChaChaPoly1305 {
    type Isa = Cpu;
    const KEY_BYTES: usize = Stream::KEY_BYTES;

    fn set_key(&mut self, _cpu: Cpu, params: &Params) -> Outcome {
        self.stream.set_key(params.key)
    }

    fn start(&mut self, cpu: Cpu, params: &Params, _tag: &[u8]) -> Outcome {
        self.stream.start::<ChaCha>(params)?;
        let [mac_key, _unused] = bytemuck::cast(self.stream.next::<ChaCha, 64>(cpu, params));
        self.mac = Poly1305::new(mac_key);
        self.lengths = [0; 2];
        Ok(())
    }

    fn absorb(&mut self, cpu: Cpu, aad: Input) -> Outcome {
        self.lengths[0] = self.lengths[0].wrapping_add(aad.len() as u64);
        self.mac.update_zero_padded(cpu, aad);
        Ok(())
    }

    fn seek(&mut self, cpu: Cpu, offset: u64) -> Outcome {
        self.stream.skip::<ChaCha>(cpu, offset);
        self.mac.begin_part();
        Ok(())
    }

    fn join(&mut self, _cpu: Cpu, part: &Self, length: u64) -> Outcome {
        self.lengths[1] = self.lengths[1].wrapping_add(length);
        self.mac.join(&part.mac, length);
        Ok(())
    }

    fn authenticate(&mut self, cpu: Cpu, ciphertext: Input) -> Outcome {
        self.lengths[1] = self.lengths[1].wrapping_add(ciphertext.len() as u64);
        self.mac.update_zero_padded(cpu, ciphertext);
        Ok(())
    }

    fn encrypt(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.transform(cpu, Direction::Encrypt, data);
        Ok(())
    }

    /// For output that nobody can see early. Other calls check the tag first.
    fn decrypt(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.transform(cpu, Direction::Decrypt, data);
        Ok(())
    }

    fn finish(&mut self, cpu: Cpu, _length: usize, tag: &mut [u8; MAX_TAG_BYTES]) -> Outcome {
        self.mac.update_zero_padded(cpu, Input::new(bytemuck::bytes_of(&self.lengths)));
        self.mac.finish(cpu, 16, tag)
    }

    fn xor(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.stream.xor::<ChaCha>(cpu, data);
        Ok(())
    }
}
