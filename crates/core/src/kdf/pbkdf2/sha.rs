//! What PBKDF2 needs of SHA-1 and SHA-2.
//!
//! Nearly all that it hashes is one block of key and then one digest. So the last block always has
//! the same padding, and each hash is one call of the compression function.

use crate::hash::function::{Hasher, MAX_BLOCK_BYTES, State};
use bytemuck::{Pod, pod_read_unaligned};
use sha2::block_api::{compress256, compress512};
use sha2::digest::typenum::Unsigned;

type Block = [u8; MAX_BLOCK_BYTES];

pub trait Rehash: Hasher {
    /// `start` has hashed one block, and `block` is a digest with its `padding`. Replaces that
    /// digest with the digest of both.
    fn rehash(start: &State, block: &mut Block);

    /// FIPS 180-4, section 5.1, with room for the digest in front.
    fn padding() -> Block {
        let (length, end) = (Self::OutputSize::USIZE, Self::BlockSize::USIZE);
        let mut block = [0; MAX_BLOCK_BYTES];
        block[length] = 0x80;
        block[end - 2..end].copy_from_slice(&(8 * (end + length) as u16).to_be_bytes());
        block
    }
}

#[inline(always)]
fn rehash<D: Hasher, Word: Pod, const WORDS: usize, const BLOCK_BYTES: usize>(
    compress: fn(&mut [Word; WORDS], &[[u8; BLOCK_BYTES]]),
    to_big_endian: fn(Word) -> Word,
    start: &State,
    block: &mut Block,
) {
    // A state starts with the chaining value, in little-endian words.
    let mut words = pod_read_unaligned(&start[..size_of::<[Word; WORDS]>()]);
    compress(&mut words, &block.as_chunks().0[..1]);
    let (digest, length) = (words.map(to_big_endian), D::OutputSize::USIZE);
    block[..length].copy_from_slice(&bytemuck::bytes_of(&digest)[..length]);
}

macro_rules! hashers {
    ($($hash:ty: $compress:expr, $word:ty;)*) => {$(
        impl Rehash for $hash {
            #[inline(always)]
            fn rehash(start: &State, block: &mut Block) {
                rehash::<Self, $word, _, _>($compress, <$word>::to_be, start, block);
            }
        }
    )*};
}

hashers! {
    sha1::Sha1: sha1::block_api::compress, u32;
    sha2::Sha224: compress256, u32;
    sha2::Sha256: compress256, u32;
    sha2::Sha384: compress512, u64;
    sha2::Sha512: compress512, u64;
}
