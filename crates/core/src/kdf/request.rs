//! What a host asks for, and the check of it. Nothing in a request is trusted.

use super::argon2::{Argon2, Variant};
use super::pbkdf2::Pbkdf2;
use super::scrypt::Scrypt;
use super::{Kdf, Line, MOST_PARTS};
use crate::abi::kdf as algorithm;
use crate::frame::Failure;
use bytemuck::{Pod, Zeroable, cast};

/// The most working memory, whatever JavaScript allowed: 4 GiB, and a little for state.
const MOST_LINES: u64 = (1 << 26) + 64;
const MOST_KEY_BYTES: u32 = 1 << 29;

/// The start of a request. The four inputs follow it, end to end.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Request {
    /// A number from [`crate::abi::kdf`].
    pub algorithm: u32,
    /// As in a frame's header.
    pub level: u32,
    /// How many threads may work at once. scrypt takes its memory once for each.
    pub threads: u32,
    pub key_length: u32,
    /// The `Costs` of the algorithm.
    pub costs: [u32; 4],
    /// Of the password, the salt, and Argon2's secret and associated data.
    pub input_lengths: [u32; 4],
}

/// A request that is valid.
pub struct Plan {
    pub(super) request: Request,
    kdf: Chosen,
}

enum Chosen {
    Pbkdf2(Pbkdf2),
    Scrypt(Scrypt),
    Argon2(Argon2),
}

impl Plan {
    /// Checks a whole request, inputs included.
    pub fn new(bytes: &[u8]) -> Result<Self, Failure> {
        let (head, inputs) =
            bytes.split_at_checked(size_of::<Request>()).ok_or(Failure::Refused)?;
        let request: Request = bytemuck::pod_read_unaligned(head);
        let Request { costs, key_length, input_lengths, .. } = request;
        if input_lengths.into_iter().map(u64::from).sum::<u64>() != inputs.len() as u64
            || !(1..=MOST_KEY_BYTES).contains(&key_length)
        {
            return Err(Failure::Refused);
        }

        let threads = (request.threads as usize).clamp(1, MOST_PARTS);
        let argon2 = |variant| Argon2::new(variant, &request, threads).map(Chosen::Argon2);
        let kdf = match request.algorithm {
            algorithm::PBKDF2 => Pbkdf2::new(cast(costs), key_length).map(Chosen::Pbkdf2),
            algorithm::SCRYPT => Scrypt::new(cast(costs), key_length, threads).map(Chosen::Scrypt),
            algorithm::ARGON2D => argon2(Variant::D),
            algorithm::ARGON2I => argon2(Variant::I),
            algorithm::ARGON2ID => argon2(Variant::Id),
            _ => Err(Failure::Refused),
        }?;
        let plan = Self { request, kdf };
        // No slice is longer than `isize::MAX` bytes, which in WebAssembly is the lower limit.
        let most_lines = MOST_LINES.min((isize::MAX as usize / size_of::<Line>()) as u64);
        if plan.kdf().lines() <= most_lines { Ok(plan) } else { Err(Failure::OutOfMemory) }
    }

    pub fn key_bytes(&self) -> usize {
        self.request.key_length as usize
    }

    /// The size of the working memory.
    pub fn lines(&self) -> usize {
        self.kdf().lines() as usize
    }

    pub(super) fn kdf(&self) -> &dyn Kdf {
        match &self.kdf {
            Chosen::Pbkdf2(kdf) => kdf,
            Chosen::Scrypt(kdf) => kdf,
            Chosen::Argon2(kdf) => kdf,
        }
    }
}
