//! AES (FIPS 197) and its modes. Keys have 16, 24 or 32 bytes.
//!
//! | Number | Algorithm        | Nonce                   | Steps after `KEY` and `START`               |
//! | ------ | ---------------- | ----------------------- | ------------------------------------------- |
//! | 0, 1   | ECB              | none                    | `ENCRYPT` (0), `DECRYPT` (1)                |
//! | 2, 3   | CBC              | the IV                  | `ENCRYPT`, `AUTHENTICATE` (2), `DECRYPT` (3)|
//! | 4      | CTR              | the first counter block | `XOR`; the option is a [`counter::Kind`]    |
//! | 5, 6   | CFB, CFB8        | the IV                  | `ENCRYPT`, `DECRYPT`                        |
//! | 7, 8   | XTS              | the encrypted tweak     | `ENCRYPT` (7), `DECRYPT` (8)                |
//! | 9, 10  | a key wrap pass  | `A`, 8 bytes            | `DECRYPT` (9), `ENCRYPT` (10)               |
//! | 11     | GCM              | 12 bytes, or `J0`       | `ABSORB`, `ENCRYPT` or `DECRYPT`            |
//! | 12     | GCM-SIV          | 12 bytes                | see [`gcm_siv`]                             |
//! | 13, 14 | GHASH, POLYVAL   | none                    | `AUTHENTICATE`, under a 16-byte key         |
//! | 15     | CMAC             | none                    | `AUTHENTICATE`                              |
//!
//! `FINISH` gives the tag or, in CBC, XTS and key wrap, the nonce with which to carry on. ECB, CBC,
//! XTS and key wrap work on whole blocks and ignore any rest; `AUTHENTICATE` pads with zeros.
//! Algorithms 0, 2, 4, 5, 6, 7, 10, 12 and 15 have the same expanded key.
//!
//! The modes are written once over [`backend`], which has the ways to compute AES.

// wasm-stack: 4096 bytes

pub mod planes;
pub mod sbox;

#[cfg(feature = "aes")]
mod backend;
#[cfg(feature = "aes")]
mod cmac;
#[cfg(feature = "aes")]
mod counter;
#[cfg(feature = "aes")]
mod gcm;
#[cfg(feature = "aes")]
mod gcm_siv;
#[cfg(feature = "aes")]
mod modes;
#[cfg(feature = "aes")]
mod parallel;
#[cfg(feature = "aes")]
mod polyval;
#[cfg(feature = "aes")]
mod schedule;
#[cfg(feature = "aes")]
mod serial;
#[cfg(all(feature = "aes", test))]
mod tests;

#[cfg(feature = "aes")]
pub fn run(call: &mut crate::frame::Call) -> crate::frame::Outcome {
    use crate::cipher::drive;
    match call.algorithm {
        11 => drive::<gcm::Gcm>(call.cpu, call),
        12 => drive::<gcm_siv::GcmSiv>(call.cpu, call),
        13 => drive::<polyval::Mac>((call.cpu, polyval::Order::Ghash), call),
        14 => drive::<polyval::Mac>((call.cpu, polyval::Order::Polyval), call),
        15 => drive::<cmac::Cmac>(call.cpu, call),
        number => drive::<modes::Chained>((call.cpu, modes::Mode::numbered(number)?), call),
    }
}
