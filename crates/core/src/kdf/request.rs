//! What a host asks for, and the check of it. Nothing in a request is trusted.

use super::{Kdf, Line, MOST_PARTS};
use crate::abi::kdf as algorithm;
use crate::frame::Failure;
use bytemuck::{Pod, Zeroable};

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

impl Request {
    pub(super) fn most_parts(&self) -> usize {
        (self.threads as usize).clamp(1, MOST_PARTS)
    }
}

/// A request that is valid.
pub struct Plan {
    pub(super) request: Request,
    kdf: Chosen,
}

/// Each row gives a KDF's feature, its numbers, and its type, whose `new` checks a request.
macro_rules! kdfs {
    ($($feature:literal: $($number:ident)|+ => $module:ident::$kdf:ident,)*) => {
        enum Chosen {
            $(#[cfg(feature = $feature)]
            $kdf(super::$module::$kdf),)*
        }

        impl Chosen {
            fn new(request: &Request) -> Result<Self, Failure> {
                match request.algorithm {
                    $(#[cfg(feature = $feature)]
                    $(algorithm::$number)|+ => super::$module::$kdf::new(request).map(Self::$kdf),)*
                    _ => Err(Failure::Refused),
                }
            }

            fn kdf(&self) -> &dyn Kdf {
                match self {
                    $(#[cfg(feature = $feature)]
                    Self::$kdf(kdf) => kdf,)*
                }
            }
        }
    };
}

kdfs! {
    "kdf": PBKDF2 => pbkdf2::Pbkdf2,
    "kdf": SCRYPT => scrypt::Scrypt,
    "kdf": ARGON2D | ARGON2I | ARGON2ID => argon2::Argon2,
    "bcrypt": BCRYPT => bcrypt::Bcrypt,
}

impl Plan {
    /// Checks a whole request, inputs included.
    pub fn new(bytes: &[u8]) -> Result<Self, Failure> {
        let (head, inputs) =
            bytes.split_at_checked(size_of::<Request>()).ok_or(Failure::Refused)?;
        let request: Request = bytemuck::pod_read_unaligned(head);
        let Request { key_length, input_lengths, .. } = request;
        if input_lengths.into_iter().map(u64::from).sum::<u64>() != inputs.len() as u64
            || !(1..=MOST_KEY_BYTES).contains(&key_length)
        {
            return Err(Failure::Refused);
        }

        let plan = Self { request, kdf: Chosen::new(&request)? };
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
        self.kdf.kdf()
    }
}
