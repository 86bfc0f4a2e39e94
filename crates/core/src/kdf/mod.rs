//! PBKDF2 (RFC 8018), scrypt (RFC 7914) and Argon2id (RFC 9106), by RustCrypto's crates.
//!
//! A derivation is one call, and keeps no state. Its nonce holds the [`Settings`], its associated
//! data the inputs, end to end, and the derived key takes the place of its data.
//! `src/engine/sync/derive.ts` is the other side.

// wasm-stack: 32768 bytes

pub mod reserve;
#[cfg(test)]
mod tests;

use crate::frame::{Call, Failure, Outcome, step};
use argon2::{Algorithm, Argon2, AssociatedData, ParamsBuilder, Version};
use bytemuck::{Pod, Zeroable};
use pbkdf2::pbkdf2_hmac;

/// The most working memory that a call can have, whatever JavaScript allowed.
const MAX_MEMORY_BYTES: u64 = 1 << 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Settings {
    /// Each algorithm names its own.
    costs: [u32; 4],
    /// Of the password, the salt, and Argon2's secret and associated data.
    lengths: [u32; 4],
}

type Inputs<'a> = [&'a [u8]; 4];

pub fn run(call: &mut Call) -> Outcome {
    let derive = match call.algorithm {
        0 => pbkdf2,
        1 => scrypt,
        2 => argon2id,
        _ => return Err(Failure::Refused),
    };
    let settings: Settings =
        bytemuck::try_pod_read_unaligned(call.params.nonce).or(Err(Failure::Refused))?;
    let inputs = split(call.aad, settings.lengths).ok_or(Failure::Refused)?;
    if call.steps & step::XOR == 0 || call.data.is_empty() {
        return Err(Failure::Refused);
    }

    // The allocator wipes this when it is freed.
    let mut key = reserve::block(call.data.len())?;
    key.resize(call.data.len(), 0);
    derive(settings.costs, inputs, &mut key)?;
    for (offset, &byte) in key.iter().enumerate() {
        call.data.write(offset, byte);
    }
    *call.state_length = 0;
    Ok(())
}

fn split(mut bytes: &[u8], lengths: [u32; 4]) -> Option<Inputs<'_>> {
    let mut inputs = Inputs::default();
    for (input, length) in inputs.iter_mut().zip(lengths) {
        *input = bytes.split_off(..length as usize)?;
    }
    Some(inputs)
}

/// `hash` is a number from `crate::hash`.
fn pbkdf2([hash, c, ..]: [u32; 4], [password, salt, ..]: Inputs, key: &mut [u8]) -> Outcome {
    let derive = match hash {
        _ if c == 0 => return Err(Failure::Refused),
        0 => pbkdf2_hmac::<sha1::Sha1>,
        1 => pbkdf2_hmac::<sha2::Sha224>,
        2 => pbkdf2_hmac::<sha2::Sha256>,
        3 => pbkdf2_hmac::<sha2::Sha384>,
        4 => pbkdf2_hmac::<sha2::Sha512>,
        _ => return Err(Failure::Refused),
    };
    derive(password, salt, c, key);
    Ok(())
}

fn scrypt([log_n, r, p, _]: [u32; 4], [password, salt, ..]: Inputs, key: &mut [u8]) -> Outcome {
    if !(1..32).contains(&log_n) || r == 0 || p == 0 {
        return Err(Failure::Refused);
    }
    // V, B and T of RFC 7914, in blocks. The limit also keeps the crate's products in range.
    let (block_bytes, blocks) = (128 * u64::from(r), [1 << log_n, u64::from(p), 1]);
    check_memory(block_bytes.saturating_mul(blocks.iter().sum()))?;
    let sizes = blocks.map(|count| usize::try_from(count * block_bytes).unwrap_or(usize::MAX));
    let params = scrypt::Params::new(log_n as u8, r, p).or(Err(Failure::OutOfMemory))?;
    reserve::with(sizes, || scrypt::scrypt(password, salt, &params, key))?.or(Err(Failure::Refused))
}

fn argon2id([t, m, p, version]: [u32; 4], inputs: Inputs, key: &mut [u8]) -> Outcome {
    check_memory(1024 * u64::from(m))?;
    let [password, salt, secret, data] = inputs;
    let mut derive = || {
        let data = AssociatedData::new(data)?;
        let params = ParamsBuilder::new().t_cost(t).m_cost(m).p_cost(p).data(data).build()?;
        Argon2::new_with_secret(secret, Algorithm::Argon2id, Version::try_from(version)?, params)?
            .hash_password_into(password, salt, key)
    };
    derive().map_err(|error| match error {
        argon2::Error::OutOfMemory => Failure::OutOfMemory,
        _ => Failure::Refused,
    })
}

fn check_memory(bytes: u64) -> Outcome {
    if bytes <= MAX_MEMORY_BYTES { Ok(()) } else { Err(Failure::OutOfMemory) }
}
