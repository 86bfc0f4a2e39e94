//! AES (FIPS 197) and its modes. Keys have 16, 24 or 32 bytes.
//!
//! | Algorithm          | Nonce                   |
//! | ------------------ | ----------------------- |
//! | CBC, CFB(8), OFB   | the IV                  |
//! | CTR                | the first counter block |
//! | XTS, less stealing | the encrypted tweak     |
//! | a pass of key wrap | `A`; the counter is `t` |
//! | GCM                | 12 bytes, or `J0`       |
//! | GCM-SIV            | 12 bytes                |
//!
//! [`crate::abi`] lists the steps of each. `AUTHENTICATE` of `CBC_ENCRYPT` is CBC-MAC. `FINISH`
//! gives the tag or, in CBC, XTS and key wrap, the nonce with which to carry on. ECB, CBC, XTS and
//! key wrap work on whole blocks and ignore any rest. CBC-MAC and the hashes pad with zeros. GHASH
//! and POLYVAL have a 16-byte key. Apart from GCM, all that use only the forward cipher have the same
//! expanded key.
//!
//! The modes are written once over `backend`, which has the ways to compute AES. AEGIS shares
//! [`planes`] and [`sbox`].

// wasm-stack: 4096 bytes

pub mod planes;
pub mod sbox;

mod backend;
mod cmac;
mod counter;
mod gcm;
mod gcm_siv;
mod modes;
mod parallel;
mod polyval;
mod schedule;
mod serial;
#[cfg(all(feature = "aes", test))]
mod tests;

use crate::abi::algorithm::{CMAC, GCM, GCM_SIV, GHASH, POLYVAL};
use crate::cipher::drive;
use crate::frame::{Call, Outcome};

pub fn run(call: &mut Call) -> Outcome {
    if call.algorithm == GCM { run_gcm(call) } else { run_other_mode(call) }
}

/// Natively these two stay apart, which halves the stack that a short GCM call has to scrub.
#[cfg_attr(not(target_arch = "wasm32"), inline(never))]
fn run_gcm(call: &mut Call) -> Outcome {
    drive::<gcm::Gcm>(call.cpu, call)
}

#[cfg_attr(not(target_arch = "wasm32"), inline(never))]
fn run_other_mode(call: &mut Call) -> Outcome {
    match call.algorithm {
        GCM_SIV => drive::<gcm_siv::GcmSiv>(call.cpu, call),
        GHASH => drive::<polyval::Mac>((call.cpu, polyval::Order::Ghash), call),
        POLYVAL => drive::<polyval::Mac>((call.cpu, polyval::Order::Polyval), call),
        CMAC => drive::<cmac::Cmac>(call.cpu, call),
        number => drive::<modes::Chained>((call.cpu, modes::Mode::numbered(number)?), call),
    }
}
