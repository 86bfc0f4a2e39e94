//! This family has no algorithms yet.

// wasm-stack: 4096 bytes

use crate::frame::{Call, Failure, Outcome};

pub fn run(_call: &mut Call) -> Outcome {
    Err(Failure::Refused)
}
