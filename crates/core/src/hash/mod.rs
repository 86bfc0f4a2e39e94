//! SHA-1 and SHA-2 (FIPS 180-4), by RustCrypto's crates; BLAKE2b; and HMAC (RFC 2104) over them.
//!
//! The message is the data of `AUTHENTICATE`, in pieces of any length, and the digest is the tag.
//! The crates detect the processor's SHA instructions themselves, so a call's level matters only
//! to long messages of SHA-2 on x86-64, which have kernels of ours.

// wasm-stack: 4096 bytes

pub mod blake2b;
pub(crate) mod function;
mod hkdf;
#[cfg(target_arch = "x86_64")]
mod sha256;
#[cfg(target_arch = "x86_64")]
mod sha512;
#[cfg(test)]
mod tests;

use crate::abi::algorithm::{BLAKE2B, DIGEST, HKDF_SHA256, HMAC};
use crate::cipher::{Cipher, MAX_TAG_BYTES, drive};
use crate::cpu::Cpu;
use crate::frame::step::{AUTHENTICATE, FINISH, KEY, START};
use crate::frame::{Call, Failure, Outcome, Params};
use crate::memory::Input;
use bytemuck::{Pod, Zeroable};
use function::{Function, MAX_BLOCK_BYTES, Output, State};

/// By their numbers in [`crate::abi::function`].
pub(crate) static FUNCTIONS: [Function; 6] = [
    Function::of::<sha1::Sha1>(),
    Function::of::<sha2::Sha224>(),
    Function::of::<sha2::Sha256>(),
    Function::of::<sha2::Sha384>(),
    Function::of::<sha2::Sha512>(),
    Function::BLAKE2B512,
];

pub fn run(call: &mut Call) -> Outcome {
    if call.algorithm == BLAKE2B {
        return drive::<blake2b::Blake2b>((), call);
    }
    if call.algorithm == HKDF_SHA256 {
        return drive::<hkdf::Expand>((), call);
    }
    let hash = FUNCTIONS.get(call.params.option as usize).ok_or(Failure::Refused)?;
    let is_whole = call.steps == KEY | START | AUTHENTICATE | FINISH;
    match call.algorithm {
        DIGEST | HMAC if is_whole => whole(hash, call),
        DIGEST => drive::<Hash>((call.cpu, hash), call),
        HMAC => drive::<Hmac>((call.cpu, hash), call),
        _ => Err(Failure::Refused),
    }
}

/// A message in one call. Saving and restoring a state at each step would double a short one's time.
fn whole(hash: &Function, call: &mut Call) -> Outcome {
    let mut output = [0; MAX_TAG_BYTES];
    if call.algorithm == DIGEST {
        (hash.digest)(call.cpu, &[], call.data.input(), &mut output);
    } else {
        let key = Key::new(hash, call.params.key, call.params.nonce)?;
        let prefix = &key.xor(IPAD)[..hash.block_bytes];
        (hash.digest)(call.cpu, prefix, call.data.input(), &mut output);
        key.outer_hash(call.cpu, hash, &mut output);
    }
    call.tag.copy_from_slice(output.get(..call.tag.len()).ok_or(Failure::Refused)?);
    *call.state_length = 0;
    Ok(())
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Hash(State);

impl Cipher for Hash {
    type Isa = (Cpu, &'static Function);
    const KEY_BYTES: usize = size_of::<Self>();

    /// There is no key, and the state is that of the empty message.
    fn set_key(&mut self, (_, hash): Self::Isa, _params: &Params) -> Outcome {
        (hash.start)(&mut self.0, &[]);
        Ok(())
    }

    fn authenticate(&mut self, (cpu, hash): Self::Isa, data: Input) -> Outcome {
        (hash.update)(cpu, &mut self.0, data);
        Ok(())
    }

    fn finish(&mut self, (_, hash): Self::Isa, _length: usize, tag: &mut Output) -> Outcome {
        (hash.finish)(&self.0, tag);
        Ok(())
    }
}

/// `H(K ^ opad, H(K ^ ipad, text))`. The `hmac` crate cannot hand out its state as bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Hmac {
    inner: State,
    key: Key,
}

impl Cipher for Hmac {
    type Isa = (Cpu, &'static Function);
    const KEY_BYTES: usize = size_of::<Self>();

    fn set_key(&mut self, (_, hash): Self::Isa, params: &Params) -> Outcome {
        self.key = Key::new(hash, params.key, params.nonce)?;
        (hash.start)(&mut self.inner, &self.key.xor(IPAD)[..hash.block_bytes]);
        Ok(())
    }

    fn authenticate(&mut self, (cpu, hash): Self::Isa, text: Input) -> Outcome {
        (hash.update)(cpu, &mut self.inner, text);
        Ok(())
    }

    fn finish(&mut self, (cpu, hash): Self::Isa, _length: usize, tag: &mut Output) -> Outcome {
        (hash.finish)(&self.inner, tag);
        self.key.outer_hash(cpu, hash, tag);
        Ok(())
    }
}

pub(crate) const IPAD: u8 = 0x36;
pub(crate) const OPAD: u8 = 0x5c;

/// HMAC's `K`, followed by zeros.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Key([u8; MAX_BLOCK_BYTES]);

impl Key {
    /// `key` and then `rest`, since a block can be longer than a frame's key. The caller has
    /// already hashed a key that is longer than a block.
    #[inline(always)]
    fn new(hash: &Function, key: &[u8], rest: &[u8]) -> Result<Self, Failure> {
        if key.len() + rest.len() > hash.block_bytes {
            return Err(Failure::Refused);
        }
        let mut k = [0; MAX_BLOCK_BYTES];
        k[..key.len()].copy_from_slice(key);
        k[key.len()..][..rest.len()].copy_from_slice(rest);
        Ok(Self(k))
    }

    fn xor(&self, pad: u8) -> [u8; MAX_BLOCK_BYTES] {
        self.0.map(|byte| byte ^ pad)
    }

    /// Turns the inner hash into the tag.
    fn outer_hash(&self, cpu: Cpu, hash: &Function, tag: &mut Output) {
        let inner = *tag;
        let prefix = &self.xor(OPAD)[..hash.block_bytes];
        (hash.digest)(cpu, prefix, Input::new(&inner[..hash.output_bytes]), tag);
    }
}
