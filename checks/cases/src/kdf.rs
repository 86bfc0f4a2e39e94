//! The password KDFs, which take a request and not a frame.

use crate::caller::mix;
use crate::{Choices, Filler, Target};
use bytemuck::Zeroable;
use core::fmt;
use fleetcipher_core::abi::kdf::*;
use fleetcipher_core::kdf::{Budget, Derivation, Line, Plan, Progress, Request};

const MOST_INPUT_BYTES: usize = 150;
const MOST_KEY_BYTES: usize = 100;
const MOST_LINES: usize = 1100;

#[derive(Clone, Copy)]
pub struct Kdf {
    pub name: &'static str,
    pub algorithm: u32,
    /// For an algorithm that reads at secret addresses by design: costs, and a budget in
    /// microseconds that ends most of the way to the first such read.
    pub independent_start: Option<([u32; 4], u32)>,
}

pub const KDFS: &[Kdf] = &[
    Kdf { name: "pbkdf2", algorithm: PBKDF2, independent_start: None },
    Kdf { name: "argon2i", algorithm: ARGON2I, independent_start: None },
    // Until the first pass is nearly half done.
    Kdf { name: "argon2id", algorithm: ARGON2ID, independent_start: Some(([1, 64, 1, 0x13], 18)) },
    // Until the first blocks are made.
    Kdf { name: "argon2d", algorithm: ARGON2D, independent_start: Some(([1, 64, 1, 0x13], 12)) },
    // Until `V` is nearly full.
    Kdf { name: "scrypt", algorithm: SCRYPT, independent_start: Some(([8, 2, 1, 0], 34)) },
];

/// It reads at secret addresses from its first step, so it is only fuzzed.
pub const BCRYPT_KDF: Kdf = Kdf { name: "bcrypt", algorithm: BCRYPT, independent_start: None };

/// A request, and how it is paced.
#[derive(Clone, Copy)]
pub struct KdfCase<'a> {
    pub request: Request,
    pub inputs: &'a [u8],
    pub microseconds: u32,
}

impl<'a> KdfCase<'a> {
    pub fn draw(kdf: &Kdf, filler: &'a Filler, choices: &mut Choices) -> Self {
        let mut between = |least, most| (least + choices.below(most + 1 - least)) as u32;
        let costs = match kdf.algorithm {
            // Bochs 2.7 gets SHA-1, which is number 0, wrong.
            PBKDF2 => [between(1, 4), between(1, 4), 0, 0],
            SCRYPT => [between(1, 4), between(1, 3), between(1, 3), 0],
            BCRYPT => [between(0, 1), 0, 0, 0],
            _ => [between(1, 2), between(24, 64), between(1, 3), 0x10 + 3 * between(0, 1)],
        };
        let mut request = Request {
            algorithm: kdf.algorithm,
            level: 0,
            threads: between(1, 3),
            key_length: between(4, MOST_KEY_BYTES),
            costs,
            input_lengths: [0, 8, 0, 0].map(|least| between(least, MOST_INPUT_BYTES)),
        };
        if kdf.algorithm == BCRYPT {
            (request.key_length, request.input_lengths) = (between(4, 24), [72, 16, 0, 0]);
        }
        let microseconds = between(1, 30);
        let inputs = filler.take(choices, request.input_lengths.iter().sum::<u32>() as usize);
        Self { request, inputs, microseconds }
    }

    /// The same key, on one thread and with no pause.
    pub fn plain(self) -> Self {
        Self { request: Request { threads: 1, ..self.request }, microseconds: u32::MAX, ..self }
    }

    pub fn digest(&self, target: Target) -> u64 {
        let key = self.begin(target, |derivation| {
            while derivation.advance(&mut Budget::new(self.microseconds)) != Progress::Done {}
        });
        mix(0, &key)
    }

    /// Begins the derivation for `work` to advance, and returns what is then in the key's place.
    pub fn begin(&self, target: Target, work: impl FnOnce(&Derivation)) -> [u8; MOST_KEY_BYTES] {
        const HEAD: usize = size_of::<Request>();
        let mut bytes = [0; HEAD + 4 * MOST_INPUT_BYTES];
        let bytes = &mut bytes[..HEAD + self.inputs.len()];
        let request = Request { level: target.level(), ..self.request };
        bytes[..HEAD].copy_from_slice(bytemuck::bytes_of(&request));
        bytes[HEAD..].copy_from_slice(self.inputs);

        let plan = Plan::new(bytes).expect("the request is valid");
        let (mut key, mut lines) = ([0; MOST_KEY_BYTES], [Line::zeroed(); MOST_LINES]);
        let (key_bytes, line_count) = (plan.key_bytes(), plan.lines());
        work(&Derivation::new(plan, bytes, &mut key[..key_bytes], &mut lines[..line_count]));
        key
    }
}

impl fmt::Display for KdfCase<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}, {} microseconds at a time", self.request, self.microseconds)
    }
}
