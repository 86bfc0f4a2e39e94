//! This family has no algorithms yet.

// wasm-stack: 8192 bytes

pub mod planes;
pub mod sbox;

use crate::frame::{Call, Failure, Outcome};

pub fn run(_call: &mut Call) -> Outcome {
    Err(Failure::Refused)
}
