//! The kernels of fleetcipher, shared by the Node-API addon and the WebAssembly modules.
//!
//! A caller fills a [`frame`] and passes it to [`run`]. The frame names a family and one of its
//! algorithms, each of which is a [`cipher::Cipher`] written once over the traits in [`simd`].

#![cfg_attr(not(test), no_std)]
// `memory`, `simd` and hand-shaped kernels opt back in.
#![deny(unsafe_code)]

pub mod abi;
pub mod chunks;
pub mod cipher;
pub mod cpu;
pub mod frame;
pub mod memory;
pub mod simd;

pub mod arx;
pub mod chacha;
pub mod poly1305;
pub mod salsa;

#[cfg(feature = "aegis")]
pub mod aegis;
#[cfg(any(feature = "aes", feature = "aegis"))]
pub mod aes;
#[cfg(any(feature = "hash", feature = "kdf"))]
pub mod hash;
#[cfg(feature = "kdf")]
pub mod kdf;
#[cfg(feature = "many")]
pub mod many;

#[cfg(test)]
mod testing;

use frame::{Call, Failure, Frame, Outcome};
use memory::Data;

/// Performs the call that `frame` describes and leaves its status there. The data is `external`
/// if given, and otherwise in the frame's window.
///
/// No content of the frame can make this panic or touch other memory.
pub fn run(frame: &mut Frame, external: Option<Data>) {
    frame.serve(external, dispatch);
}

fn dispatch(call: &mut Call) -> Outcome {
    let abilities = abi::abilities(call.family, call.algorithm).ok_or(Failure::Refused)?;
    if !abilities.allow(call.steps, call.tag.len()) {
        return Err(Failure::Refused);
    }
    match call.family {
        #[cfg(feature = "chacha")]
        abi::family::CHACHA => chacha::run(call),
        #[cfg(feature = "salsa")]
        abi::family::SALSA => salsa::run(call),
        #[cfg(feature = "poly1305")]
        abi::family::POLY1305 => poly1305::run(call),
        #[cfg(feature = "aes")]
        abi::family::AES => aes::run(call),
        #[cfg(feature = "aegis")]
        abi::family::AEGIS => aegis::run(call),
        #[cfg(feature = "hash")]
        abi::family::HASH => hash::run(call),
        #[cfg(feature = "many")]
        abi::family::MANY => many::run(call),
        _ => Err(Failure::Refused),
    }
}
