//! BLAKE2b (RFC 7693), with the salt and personalization of the BLAKE2 paper's section 2.8.
//!
//! RustCrypto's `blake2` hands out neither its state nor its compression function, and a state must
//! cross to JavaScript as bytes. The tests compare with that crate, which is no faster.

use super::function::{Output, State};
use crate::cipher::Cipher;
use crate::frame::{Failure, Outcome, Params};
use crate::memory::Input;
use bytemuck::{Pod, Zeroable, bytes_of, cast, pod_read_unaligned};

const BLOCK_BYTES: usize = 128;

#[rustfmt::skip]
const IV: [u64; 8] = [
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
];

const SIGMA: [[usize; 16]; 10] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3],
    [11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4],
    [7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8],
    [9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13],
    [2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9],
    [12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11],
    [13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10],
    [6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5],
    [10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0],
];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Blake2b {
    h: [u64; 8],
    /// The bytes so far, of which a key makes a whole block.
    t: u64,
    /// The latest block, whole or not. It waits, since the last one is compressed differently.
    block: [u8; BLOCK_BYTES],
}

impl Blake2b {
    /// Without a key, for a digest of 1 to 64 bytes.
    pub fn new(digest_bytes: u32) -> Self {
        let mut hasher = Self::zeroed();
        hasher.add_parameters(digest_bytes, [0; 4]);
        hasher
    }

    /// BLAKE2b-512, after `prefix`.
    pub fn plain(prefix: &[u8]) -> Self {
        let mut hasher = Self::new(64);
        hasher.update(Input::new(prefix));
        hasher
    }

    pub fn save(&self, state: &mut State) {
        state[..size_of::<Self>()].copy_from_slice(bytes_of(self));
    }

    pub fn restore(state: &State) -> Self {
        pod_read_unaligned(&state[..size_of::<Self>()])
    }

    /// Adds the IV and the parameter block, but for the key's length. Fanout and depth are 1.
    fn add_parameters(&mut self, digest_bytes: u32, [s0, s1, p0, p1]: [u64; 4]) {
        let parameters = [0x0101_0000 | u64::from(digest_bytes), 0, 0, 0, s0, s1, p0, p1];
        for i in 0..8 {
            self.h[i] ^= IV[i] ^ parameters[i];
        }
    }

    /// How much of the block is filled.
    fn waiting(&self) -> usize {
        self.t.checked_sub(1).map_or(0, |last| last as usize % BLOCK_BYTES + 1)
    }

    pub fn update(&mut self, mut input: Input) {
        while !input.is_empty() {
            let mut at = self.waiting();
            if at == BLOCK_BYTES {
                compress(&mut self.h, cast(self.block), self.t, false);
                at = 0;
            }
            let part = input.take_up_to(BLOCK_BYTES - at);
            if part.len() == BLOCK_BYTES {
                self.block = part.read(0);
            } else {
                let bytes: [u8; BLOCK_BYTES] = part.read_padded();
                self.block[at..].copy_from_slice(&bytes[..BLOCK_BYTES - at]);
            }
            self.t = self.t.wrapping_add(part.len() as u64);
        }
    }

    /// The digest is the start of this. `update` has left zeros after the message.
    pub fn digest(mut self) -> Output {
        compress(&mut self.h, cast(self.block), self.t, true);
        cast(self.h)
    }
}

/// The option is the digest's length. The nonce is the salt and then the personalization, of 16
/// bytes each, with zeros for what it lacks.
impl Cipher for Blake2b {
    type Isa = ();
    const KEY_BYTES: usize = size_of::<Self>();

    fn set_key(&mut self, _: (), &Params { key, .. }: &Params) -> Outcome {
        *self = Self::zeroed();
        self.h[0] = (key.len() as u64) << 8;
        if !key.is_empty() {
            (self.block, self.t) = (Input::new(key).read_padded(), BLOCK_BYTES as u64);
        }
        Ok(())
    }

    fn start(&mut self, _: (), &Params { nonce, option, .. }: &Params, _tag: &[u8]) -> Outcome {
        if !(1..=64).contains(&option) || nonce.len() > 32 {
            return Err(Failure::Refused);
        }
        self.add_parameters(option, Input::new(nonce).read_padded());
        Ok(())
    }

    fn authenticate(&mut self, _: (), data: Input) -> Outcome {
        self.update(data);
        Ok(())
    }

    fn finish(&mut self, _: (), _length: usize, tag: &mut Output) -> Outcome {
        *tag = self.digest();
        Ok(())
    }
}

/// `F`, of section 3.2. No message here reaches the upper half of `t`.
#[inline(never)]
fn compress(h: &mut [u64; 8], m: [u64; 16], t: u64, is_last: bool) {
    let mut v: [u64; 16] = cast([*h, IV]);
    v[12] ^= t;
    if is_last {
        v[14] = !v[14];
    }
    // Written out, so that each word's place is a constant. A loop measured 30% slower.
    round(&mut v, &m, SIGMA[0]);
    round(&mut v, &m, SIGMA[1]);
    round(&mut v, &m, SIGMA[2]);
    round(&mut v, &m, SIGMA[3]);
    round(&mut v, &m, SIGMA[4]);
    round(&mut v, &m, SIGMA[5]);
    round(&mut v, &m, SIGMA[6]);
    round(&mut v, &m, SIGMA[7]);
    round(&mut v, &m, SIGMA[8]);
    round(&mut v, &m, SIGMA[9]);
    round(&mut v, &m, SIGMA[0]);
    round(&mut v, &m, SIGMA[1]);
    for i in 0..8 {
        h[i] ^= v[i] ^ v[i + 8];
    }
}

#[inline(always)]
fn round(v: &mut [u64; 16], m: &[u64; 16], s: [usize; 16]) {
    mix(v, [0, 4, 8, 12], [m[s[0]], m[s[1]]]);
    mix(v, [1, 5, 9, 13], [m[s[2]], m[s[3]]]);
    mix(v, [2, 6, 10, 14], [m[s[4]], m[s[5]]]);
    mix(v, [3, 7, 11, 15], [m[s[6]], m[s[7]]]);
    mix(v, [0, 5, 10, 15], [m[s[8]], m[s[9]]]);
    mix(v, [1, 6, 11, 12], [m[s[10]], m[s[11]]]);
    mix(v, [2, 7, 8, 13], [m[s[12]], m[s[13]]]);
    mix(v, [3, 4, 9, 14], [m[s[14]], m[s[15]]]);
}

/// `G`, of section 3.1.
#[inline(always)]
fn mix(v: &mut [u64; 16], [a, b, c, d]: [usize; 4], [x, y]: [u64; 2]) {
    for (word, first, second) in [(x, 32, 24), (y, 16, 63)] {
        v[a] = v[a].wrapping_add(word).wrapping_add(v[b]);
        v[d] = (v[d] ^ v[a]).rotate_right(first);
        v[c] = v[c].wrapping_add(v[d]);
        v[b] = (v[b] ^ v[c]).rotate_right(second);
    }
}
