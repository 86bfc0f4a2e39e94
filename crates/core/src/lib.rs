//! The kernels of fleetcipher, shared by the Node-API addon and the WebAssembly modules.
//!
//! A caller fills a [`frame`] and passes it to [`run`]. The frame names a family and one of its
//! algorithms, each of which is a [`cipher::Cipher`] written once over the traits in [`simd`].

#![cfg_attr(not(test), no_std)]
// `memory`, `scrub`, `simd` and hand-shaped kernels opt back in.
#![deny(unsafe_code)]

pub mod abi;
pub mod chunks;
pub mod cipher;
pub mod cpu;
pub mod frame;
pub mod memory;
#[cfg(not(target_arch = "wasm32"))]
pub mod scrub;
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
#[cfg(any(feature = "kdf", feature = "bcrypt"))]
pub mod kdf;
#[cfg(feature = "many")]
pub mod many;
#[cfg(feature = "text")]
pub mod text;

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
    dispatch_family(call)
}

/// Natively each family has a function of its own, so that no other's calls take on its stack frame
/// and have that to scrub.
macro_rules! families {
    ($($feature:literal: $number:ident => $family:ident,)*) => {
        mod enter {$(
            #[cfg(feature = $feature)]
            #[cfg_attr(not(target_arch = "wasm32"), inline(never))]
            pub fn $family(call: &mut crate::Call) -> crate::Outcome {
                crate::$family::run(call)
            }
        )*}

        #[inline(always)]
        fn dispatch_family(call: &mut Call) -> Outcome {
            match call.family {
                $(#[cfg(feature = $feature)]
                abi::family::$number => enter::$family(call),)*
                _ => Err(Failure::Refused),
            }
        }
    };
}

families! {
    "chacha": CHACHA => chacha,
    "salsa": SALSA => salsa,
    "poly1305": POLY1305 => poly1305,
    "aes": AES => aes,
    "aegis": AEGIS => aegis,
    "hash": HASH => hash,
    "many": MANY => many,
    "text": TEXT => text,
}
