//! The algorithms as their specifications word them, sharing nothing with the kernels.

use std::array::from_fn;
use std::sync::LazyLock;

pub type Block = [u8; 16];

fn multiply(a: u8, b: u8) -> u8 {
    let xtime = |x: u8| x << 1 ^ if x & 0x80 != 0 { 0x1b } else { 0 };
    (0..8).rev().fold(0, |sum, bit| xtime(sum) ^ if b >> bit & 1 == 1 { a } else { 0 })
}

pub static SBOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    from_fn(|x| {
        let inverse = (0..=255).find(|&y| multiply(x as u8, y) == 1).unwrap_or(0);
        (0..5).fold(0x63, |sum, bits| sum ^ inverse.rotate_left(bits))
    })
});

pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

pub fn padded(bytes: &[u8]) -> Block {
    from_fn(|i| bytes.get(i).copied().unwrap_or(0))
}

pub struct Aes(Vec<[u8; 4]>);

impl Aes {
    pub fn new(key: &[u8]) -> Self {
        let mut words = key.as_chunks().0.to_vec();
        let (length, mut round_constant) = (words.len(), 1);
        for i in length..4 * (length + 7) {
            let mut word = words[i - 1];
            if i % length == 0 || (length == 8 && i % 8 == 4) {
                word = word.map(|byte| SBOX[usize::from(byte)]);
            }
            if i % length == 0 {
                word.rotate_left(1);
                word[0] ^= round_constant;
                round_constant = multiply(round_constant, 2);
            }
            words.push(from_fn(|j| word[j] ^ words[i - length][j]));
        }
        Self(words)
    }

    pub fn encrypt(&self, block: &[u8]) -> Block {
        let (keys, sbox) = (self.0.as_flattened(), &*SBOX);
        let mut state: Block = from_fn(|i| block[i] ^ keys[i]);
        for at in (16..keys.len()).step_by(16) {
            state = from_fn(|i| sbox[usize::from(state[(i + 4 * (i % 4)) % 16])]);
            if at + 16 < keys.len() {
                state = from_fn(|i| {
                    let [a, b, c, d] = from_fn(|below| state[i / 4 * 4 + (i + below) % 4]);
                    multiply(a, 2) ^ multiply(b, 3) ^ c ^ d
                });
            }
            state = from_fn(|i| state[i] ^ keys[at + i]);
        }
        state
    }

    pub fn ecb(&self, data: &[u8]) -> Vec<u8> {
        data.chunks(16).flat_map(|block| self.encrypt(block)).collect()
    }

    pub fn cbc(&self, mut chain: Block, data: &[u8]) -> Vec<u8> {
        let next = |block: &[u8]| {
            chain = self.encrypt(&xor(&chain, &padded(block)));
            chain
        };
        data.chunks(16).flat_map(next).collect()
    }

    /// `segment` is 16 bytes for CFB and 1 for CFB8.
    pub fn cfb(&self, iv: Block, segment: usize, data: &[u8]) -> Vec<u8> {
        let mut stream = iv.to_vec();
        for piece in data.chunks(segment) {
            stream.extend(xor(piece, &self.encrypt(&stream[stream.len() - 16..])));
        }
        stream.split_off(16)
    }

    pub fn ofb(&self, mut keystream: Block, data: &[u8]) -> Vec<u8> {
        let next = |block: &[u8]| {
            keystream = padded(&self.encrypt(&keystream));
            xor(block, &keystream)
        };
        data.chunks(16).flat_map(next).collect()
    }

    /// The bytes at the positions in `counting`, least significant first, are the counter.
    pub fn ctr(&self, mut counter: Block, counting: &[usize], data: &[u8]) -> Vec<u8> {
        let next = |block: &[u8]| {
            let output = xor(block, &self.encrypt(&counter));
            for &at in counting {
                counter[at] = counter[at].wrapping_add(1);
                if counter[at] != 0 {
                    break;
                }
            }
            output
        };
        data.chunks(16).flat_map(next).collect()
    }

    /// Also returns the next tweak.
    pub fn xts(&self, mut tweak: Block, data: &[u8]) -> (Vec<u8>, Block) {
        let next = |block: &[u8]| {
            let output = xor(&self.encrypt(&xor(block, &tweak)), &tweak);
            tweak = double(u128::from_le_bytes(tweak)).to_le_bytes();
            output
        };
        (data.chunks(16).flat_map(next).collect(), tweak)
    }

    pub fn cmac(&self, data: &[u8]) -> Block {
        let mut subkey = double(u128::from_be_bytes(self.encrypt(&[0; 16])));
        let mut data = data.to_vec();
        if data.is_empty() || !data.len().is_multiple_of(16) {
            data.push(0x80);
            subkey = double(subkey);
        }
        let last = data.split_off((data.len() - 1) / 16 * 16);
        data.extend(xor(&padded(&last), &subkey.to_be_bytes()));
        *self.cbc([0; 16], &data).last_chunk().unwrap()
    }

    pub fn gcm(&self, j0: Block, aad: &[u8], data: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut mask = self.ctr(j0, &[15, 14, 13, 12], &[&[0; 16], data].concat());
        let ciphertext = mask.split_off(16);
        let hashed = framed(aad, &ciphertext, u64::to_be_bytes);
        (ciphertext, xor(&ghash(self.encrypt(&[0; 16]), &hashed), &mask))
    }
}

fn double(a: u128) -> u128 {
    a << 1 ^ if a >> 127 == 1 { 0x87 } else { 0 }
}

fn framed(aad: &[u8], data: &[u8], encode: fn(u64) -> [u8; 8]) -> Vec<u8> {
    let lengths = [aad, data].into_iter().flat_map(|part| encode(8 * part.len() as u64));
    aad.chunks(16).chain(data.chunks(16)).flat_map(padded).chain(lengths).collect()
}

pub fn ghash(key: Block, data: &[u8]) -> Block {
    let step = |sum: u128, block: &[u8]| {
        let x = sum ^ u128::from_be_bytes(padded(block));
        let (mut z, mut v) = (0, u128::from_be_bytes(key));
        for bit in (0..128).rev() {
            z ^= if x >> bit & 1 == 1 { v } else { 0 };
            v = v >> 1 ^ if v & 1 == 1 { 0xe1 << 120 } else { 0 };
        }
        z
    };
    data.chunks(16).fold(0, step).to_be_bytes()
}

pub fn polyval(key: Block, data: &[u8]) -> Block {
    let step = |sum: u128, block: &[u8]| {
        let x = sum ^ u128::from_le_bytes(padded(block));
        (0..128).fold(0, |z, bit| {
            let z = z ^ if x >> bit & 1 == 1 { u128::from_le_bytes(key) } else { 0 };
            z >> 1 ^ if z & 1 == 1 { 0xe1 << 120 } else { 0 }
        })
    };
    data.chunks(16).fold(0, step).to_le_bytes()
}

pub fn gcm_siv(key: &[u8], nonce: &[u8], aad: &[u8], data: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let generator = Aes::new(key);
    let half = |i: u32| generator.encrypt(&[&i.to_le_bytes(), nonce].concat()).into_iter().take(8);
    let keys: Vec<u8> = (0..6).flat_map(half).collect();
    let aes = Aes::new(&keys[16..16 + key.len()]);
    let mut sum =
        xor(&polyval(padded(&keys), &framed(aad, data, u64::to_le_bytes)), &padded(nonce));
    sum[15] &= 0x7f;
    let tag = aes.encrypt(&sum);
    let mut counter = tag;
    counter[15] |= 0x80;
    (aes.ctr(counter, &[0, 1, 2, 3], data), tag.to_vec())
}
