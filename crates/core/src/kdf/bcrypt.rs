//! bcrypt (Provos and Mazières, "A Future-Adaptable Password Scheme"), to verify stored hashes.
//!
//! ```text
//! state = ExpandKey(InitState(), salt, key)
//! 2^cost times:  state = ExpandKey(ExpandKey(state, 0, key), 0, salt)
//! 64 times:      ctext = EncryptECB(state, ctext), from "OrpheanBeholderScryDoubt"
//! ```
//!
//! The paper has the salt before the key in the loop. Every implementation has this order.
//! Blowfish is RustCrypto's. Its tables are read at secret addresses, as bcrypt requires.

// wasm-stack: 12288 bytes

use super::cells::{self, Line};
use super::{Context, Cost, Kdf, Request, Task};
use crate::frame::Failure;
use blowfish::Blowfish;
use core::array::from_fn;
use core::ops::Range;

/// All that Blowfish reads of a key. The caller cuts or repeats the password to this length.
const KEY_BYTES: usize = 72;
const SALT_BYTES: usize = 16;
const CTEXT: [u8; 24] = *b"OrpheanBeholderScryDoubt";

const STATE_LINES: usize = size_of::<Blowfish>().div_ceil(size_of::<Line>());
const ROUND_COST: Cost = 45_000;

pub struct Bcrypt {
    rounds: u64,
}

impl Bcrypt {
    pub fn new(request: &Request) -> Result<Self, Failure> {
        let Request { costs: [cost, ..], key_length, input_lengths, .. } = *request;
        let has_inputs = input_lengths == [KEY_BYTES as u32, SALT_BYTES as u32, 0, 0];
        if cost > 31 || !has_inputs || key_length as usize > CTEXT.len() {
            return Err(Failure::Refused);
        }
        Ok(Self { rounds: 1 << cost })
    }
}

impl Kdf for Bcrypt {
    fn lines(&self) -> u64 {
        STATE_LINES as u64
    }

    fn parts(&self) -> usize {
        1
    }

    fn stages(&self) -> u64 {
        1
    }

    fn cost(&self) -> Cost {
        self.rounds * ROUND_COST
    }

    fn task(&self, _stage: u64, _part: usize) -> Task {
        Task { steps: self.rounds, step_cost: ROUND_COST }
    }

    #[allow(unsafe_code)]
    fn run(&self, context: &Context, _stage: u64, _part: usize, steps: Range<u64>) {
        let key: [u8; KEY_BYTES] = from_fn(|i| context.password[i].get());
        let salt: [u8; SALT_BYTES] = from_fn(|i| context.salt[i].get());

        const { assert!(align_of::<Blowfish>() <= align_of::<Line>()) };
        let place = context.work[..STATE_LINES].as_ptr().cast::<Blowfish>().cast_mut();
        // SAFETY: the cells are aligned and large enough, and only this one part uses them. Steps
        // run in order, so step 0 has written the state before any other reads it.
        let state = unsafe {
            if steps.start == 0 {
                place.write(Blowfish::bc_init_state());
            }
            &mut *place
        };

        if steps.start == 0 {
            state.salted_expand_key(&salt, &key);
        }
        for _ in steps.clone() {
            state.bc_expand_key(&key);
            state.bc_expand_key(&salt);
        }
        if steps.end == self.rounds {
            let blocks: [_; 3] = bytemuck::cast(CTEXT);
            let ctext = blocks.map(|block| encrypt_64_times(state, block));
            cells::store(context.key, bytemuck::bytes_of(&ctext));
        }
    }
}

/// Out of line, since each of its three uses would hold a copy of Blowfish's rounds.
#[inline(never)]
fn encrypt_64_times(state: &Blowfish, block: [[u8; 4]; 2]) -> [[u8; 4]; 2] {
    let halves = block.map(u32::from_be_bytes);
    (0..64).fold(halves, |halves, _| state.bc_encrypt(halves)).map(u32::to_be_bytes)
}
