//! AES (FIPS 197) and its modes. Keys have 16, 24 or 32 bytes.
//!
//! | Number | Algorithm          | Nonce                   | Steps after `KEY` and `START`          |
//! | ------ | ------------------ | ----------------------- | -------------------------------------- |
//! | 0, 1   | ECB                | none                    | 0: `ENCRYPT`; 1: `DECRYPT`             |
//! | 2      | CBC, CBC-MAC       | the IV                  | `ENCRYPT` or `AUTHENTICATE`            |
//! | 3      | CBC                | the IV                  | `DECRYPT`                              |
//! | 4      | CTR                | the first counter block | `XOR`; the option is a `counter::Kind` |
//! | 5, 6   | CFB, CFB8          | the IV                  | `ENCRYPT` or `DECRYPT`                 |
//! | 7, 8   | XTS, less stealing | the encrypted tweak     | 7: `ENCRYPT`; 8: `DECRYPT`             |
//! | 9, 10  | a pass of key wrap | `A`; the counter is `t` | 9: `DECRYPT`; 10: `ENCRYPT`            |
//! | 11     | GCM                | 12 bytes, or `J0`       | `ABSORB`, then `ENCRYPT` or `DECRYPT`  |
//! | 12     | GCM-SIV            | 12 bytes                | see `gcm_siv`                          |
//! | 13, 14 | GHASH, POLYVAL     | none                    | `AUTHENTICATE`, under a 16-byte key    |
//! | 15     | CMAC               | none                    | `AUTHENTICATE`                         |
//!
//! `FINISH` gives the tag or, in CBC, XTS and key wrap, the nonce with which to carry on. ECB, CBC,
//! XTS and key wrap work on whole blocks and ignore any rest. CBC-MAC and the hashes pad with zeros.
//! Algorithms 0, 2, 4, 5, 6, 7, 10, 12 and 15 have the same expanded key.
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

use crate::cipher::drive;
use crate::frame::{Call, Outcome};

pub fn run(call: &mut Call) -> Outcome {
    match call.algorithm {
        11 => drive::<gcm::Gcm>(call.cpu, call),
        12 => drive::<gcm_siv::GcmSiv>(call.cpu, call),
        13 => drive::<polyval::Mac>((call.cpu, polyval::Order::Ghash), call),
        14 => drive::<polyval::Mac>((call.cpu, polyval::Order::Polyval), call),
        15 => drive::<cmac::Cmac>(call.cpu, call),
        number => drive::<modes::Chained>((call.cpu, modes::Mode::numbered(number)?), call),
    }
}
