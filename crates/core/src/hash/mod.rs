//! SHA-1 and SHA-2 (FIPS 180-4), by RustCrypto's crates, and HMAC (RFC 2104) over them.
//!
//! The message is the data of `AUTHENTICATE`, in pieces of any length, and the digest is the tag.
//! The crates detect the processor's SHA instructions themselves, so a call's level has no effect.

// wasm-stack: 4096 bytes

mod function;

use crate::cipher::{Cipher, MAX_TAG_BYTES, drive};
use crate::frame::{Call, Failure, Outcome, Params};
use crate::memory::Input;
use bytemuck::{Pod, Zeroable};
use function::{Function, MAX_BLOCK_BYTES, State};

/// By the numbers that `src/engine/families/hash.ts` gives them as a call's option.
static FUNCTIONS: [Function; 5] = [
    Function::of::<sha1::Sha1>(),
    Function::of::<sha2::Sha224>(),
    Function::of::<sha2::Sha256>(),
    Function::of::<sha2::Sha384>(),
    Function::of::<sha2::Sha512>(),
];

pub fn run(call: &mut Call) -> Outcome {
    let function = FUNCTIONS.get(call.params.option as usize).ok_or(Failure::Refused)?;
    match call.algorithm {
        0 => drive::<Hash>(function, call),
        1 => drive::<Hmac>(function, call),
        _ => Err(Failure::Refused),
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Hash(State);

impl Cipher for Hash {
    type Isa = &'static Function;
    const KEY_BYTES: usize = size_of::<Self>();

    /// There is no key, and the state is that of the empty message.
    fn set_key(&mut self, hash: &Function, _params: &Params) -> Outcome {
        (hash.start)(&mut self.0);
        Ok(())
    }

    fn authenticate(&mut self, hash: &Function, data: Input) {
        (hash.update)(&mut self.0, data);
    }

    fn finish(&mut self, hash: &Function, _length: usize, tag: &mut [u8; MAX_TAG_BYTES]) {
        (hash.finish)(&self.0, tag);
    }
}

/// `H(K ^ opad, H(K ^ ipad, text))`. The `hmac` crate cannot hand out its state as bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Hmac {
    inner: State,
    outer: State,
}

const IPAD: u8 = 0x36;
const OPAD: u8 = 0x5c;

impl Cipher for Hmac {
    type Isa = &'static Function;
    const KEY_BYTES: usize = size_of::<Self>();

    /// `K` is the key and then the nonce, since a block can be longer than a frame's key. The
    /// caller has already hashed a key that is longer than a block.
    fn set_key(&mut self, hash: &Function, &Params { key, nonce, .. }: &Params) -> Outcome {
        if key.len() + nonce.len() > hash.block_bytes {
            return Err(Failure::Refused);
        }
        let mut k = [0; MAX_BLOCK_BYTES];
        k[..key.len()].copy_from_slice(key);
        k[key.len()..][..nonce.len()].copy_from_slice(nonce);
        for (state, pad) in [(&mut self.inner, IPAD), (&mut self.outer, OPAD)] {
            (hash.start)(state);
            (hash.update)(state, Input::new(&k.map(|byte| byte ^ pad)[..hash.block_bytes]));
        }
        Ok(())
    }

    fn authenticate(&mut self, hash: &Function, text: Input) {
        (hash.update)(&mut self.inner, text);
    }

    fn finish(&mut self, hash: &Function, _length: usize, tag: &mut [u8; MAX_TAG_BYTES]) {
        (hash.finish)(&self.inner, tag);
        (hash.update)(&mut self.outer, Input::new(&tag[..hash.output_bytes]));
        (hash.finish)(&self.outer, tag);
    }
}
