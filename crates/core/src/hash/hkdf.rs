//! HKDF-Expand (RFC 5869, section 2.3) over SHA-256, as a keystream: `T(1) | T(2) | ...`, where
//! `T(i) = HMAC(PRK, T(i - 1) | info | i)` and `T(0)` is empty.
//!
//! The key is `PRK` and the nonce is `info`. The caller takes no more than 255 blocks. JavaScript
//! does the other hashes by `HMAC`, since each would add 3 KB to the WebAssembly module.

use super::{FUNCTIONS, IPAD, Key, OPAD};
use crate::abi::function::SHA256;
use crate::cipher::Cipher;
use crate::frame::{Failure, Outcome, Params};
use crate::memory::Data;
use bytemuck::{Pod, Zeroable};
use sha2::{Digest, Sha256};

const BLOCK_BYTES: usize = 64;
const HASH_BYTES: usize = 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Expand {
    prk: Key,
    info: [u8; 64],
    info_length: u8,
    i: u8,
    /// `T(i)`, of which the last `unused` bytes have not been given out.
    t: [u8; HASH_BYTES],
    unused: u8,
}

impl Cipher for Expand {
    type Isa = ();
    const KEY_BYTES: usize = size_of::<Key>();

    fn set_key(&mut self, _: (), params: &Params) -> Outcome {
        self.prk = Key::new(&FUNCTIONS[SHA256 as usize], params.key, &[])?;
        Ok(())
    }

    fn start(&mut self, _: (), params: &Params, _tag: &[u8]) -> Outcome {
        let info = params.nonce;
        self.info.get_mut(..info.len()).ok_or(Failure::Refused)?.copy_from_slice(info);
        (self.info_length, self.i, self.unused) = (info.len() as u8, 0, 0);
        Ok(())
    }

    #[inline(never)]
    fn xor(&mut self, _: (), mut data: Data) -> Outcome {
        let keyed = |pad| Sha256::new_with_prefix(&self.prk.xor(pad)[..BLOCK_BYTES]);
        let (inner, outer) = (keyed(IPAD), keyed(OPAD));
        let info = self.info.get(..self.info_length.into()).ok_or(Failure::Refused)?;

        let mut used = HASH_BYTES.saturating_sub(self.unused.into());
        while !data.is_empty() {
            if used == HASH_BYTES {
                let mut text = inner.clone();
                if self.i > 0 {
                    text.update(self.t);
                }
                self.i = self.i.wrapping_add(1);
                let hash = text.chain_update(info).chain_update([self.i]).finalize();
                self.t = outer.clone().chain_update(hash).finalize().into();
                used = 0;
            }
            let mut piece = data.take_up_to(HASH_BYTES - used);
            for (at, byte) in self.t[used..][..piece.len()].iter().enumerate() {
                piece.write(at, piece.read::<u8>(at) ^ byte);
            }
            used += piece.len();
        }
        self.unused = (HASH_BYTES - used) as u8;
        Ok(())
    }
}
