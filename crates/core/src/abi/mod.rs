//! The numbers on which JavaScript and the core agree. `npm run abi` writes them, with the layout
//! of a [`crate::frame`], to `src/engine/abi.ts`, and a test keeps that file current.

#[cfg(test)]
mod tests;
#[cfg(test)]
mod typescript;

use step::*;

/// Declares modules of constants, and lists them for `typescript`.
macro_rules! numbers {
    ($($(#[doc = $about:literal])* mod $group:ident {
        $($(#[doc = $doc:literal])* $name:ident = $value:expr;)*
    })*) => {
        $($(#[doc = $about])* pub mod $group {
            $($(#[doc = $doc])* pub const $name: u32 = $value;)*
        })*
        #[cfg(test)]
        const GROUPS: &[typescript::Group] =
            &[$((&[$($about),*], &[$((&[$($doc),*], stringify!($name), $group::$name)),*])),*];
    };
}

numbers! {
    /// The steps that a call can ask for, as bits. Up to `KEEP`, they run in this order.
    mod step {
        /// Expand the key. Without this step, the state is one that a `KEEP` left.
        KEY = 1;
        /// Begin a message. Every call has this step, unless it continues a kept state.
        START = 1 << 1;
        /// Take in the associated data.
        ABSORB = 1 << 2;
        /// Take the data into the tag, and write nothing.
        AUTHENTICATE = 1 << 3;
        ENCRYPT = 1 << 4;
        DECRYPT = 1 << 5;
        /// Write the tag.
        FINISH = 1 << 6;
        /// Compare the tag, and stop if it differs.
        VERIFY = 1 << 7;
        /// Apply the keystream, and leave the tag alone.
        XOR = 1 << 8;
        /// Leave the state in the frame. The caller takes it and wipes it.
        KEEP = 1 << 9;
        /// Before the data: make the state that of a part, which begins `counter` bytes further on
        /// and has summed nothing. Only the addon has this step and the next.
        SEEK = 1 << 10;
        /// Before the data: add the sum of a part of `counter` bytes, whose state is the AAD.
        JOIN = 1 << 11;
        /// The steps that write the output.
        WRITES = ENCRYPT | DECRYPT | XOR;
    }

    /// Algorithms that share a WebAssembly module.
    mod family {
        CHACHA = 1;
        SALSA = 2;
        POLY1305 = 3;
        AES = 4;
        AEGIS = 5;
        HASH = 6;
        MANY = 7;
        TEXT = 8;
    }

    /// The table of `SEALED_MESSAGES`, whose option is the number of its entries.
    mod table {
        /// Six 32-bit numbers: see `Entry` in the core.
        ENTRY_BYTES = 24;
        /// The most data, and the most associated data, of a message that gets a lane.
        LANE_BYTES = 1024;
    }

    /// The option of `CTR`: which part of the block counts. It wraps within that part.
    mod counting {
        /// All of it, big-endian.
        COUNT_WHOLE = 0;
        /// The last 32 bits, big-endian, as in GCM.
        COUNT_LAST_WORD = 1;
        /// The first 32 bits, little-endian, as in GCM-SIV.
        COUNT_FIRST_WORD = 2;
    }

    /// The option of `DIGITS`.
    mod alphabet {
        /// Written in lower case, and read in either.
        HEX = 0;
        BASE64 = 1;
        BASE64URL = 2;
        /// For reading the digits of both.
        EITHER_BASE64 = 3;
    }

    /// The password KDFs, which take a request and not a frame.
    mod kdf {
        PBKDF2 = 0;
        SCRYPT = 1;
        ARGON2D = 2;
        ARGON2I = 3;
        ARGON2ID = 4;
        BCRYPT = 5;
    }
}

/// Declares each hash function's number, and whether the core has PBKDF2 over it.
macro_rules! functions {
    ($($name:ident = $id:literal, $has_pbkdf2:literal;)*) => {
        /// The option of `DIGEST` and `HMAC`: the hash function.
        pub mod function {
            $(pub const $name: u32 = $id;)*
        }

        #[cfg(test)]
        const FUNCTIONS: &[(&str, u32, bool)] = &[$((stringify!($name), $id, $has_pbkdf2)),*];
    };
}

functions! {
    SHA1 = 0, true;
    SHA224 = 1, true;
    SHA256 = 2, true;
    SHA384 = 3, true;
    SHA512 = 4, true;
    BLAKE2B512 = 5, false;
}

/// What a call may ask of an algorithm. Every engine refuses anything else before it does any work.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub steps: u32,
    pub max_tag_bytes: u32,
}

impl Abilities {
    #[inline(always)]
    pub fn allow(self, steps: u32, tag_bytes: usize) -> bool {
        let is_tag_good = (1..=self.max_tag_bytes as usize).contains(&tag_bytes);
        steps & !self.steps == 0 && (steps & TAG == 0 || is_tag_good)
    }
}

/// Declares each algorithm's number within its family, its steps beside `KEY`, `START` and `KEEP`,
/// and its longest tag.
macro_rules! algorithms {
    ($($family:ident { $($name:ident = $id:literal, $steps:expr, $tag:literal;)* })*) => {
        pub mod algorithm {
            $($(pub const $name: u32 = $id;)*)*
        }

        #[inline(always)]
        pub fn abilities(family: u32, algorithm: u32) -> Option<Abilities> {
            let (steps, max_tag_bytes) = match (family, algorithm) {
                $($((family::$family, algorithm::$name) => ($steps, $tag),)*)*
                _ => return None,
            };
            Some(Abilities { steps: KEY | START | KEEP | steps, max_tag_bytes })
        }

        #[cfg(test)]
        const ALGORITHMS: &[(&str, u32, u32)] =
            &[$($((stringify!($name), family::$family, $id),)*)*];
    };
}

const TAG: u32 = FINISH | VERIFY;
const MAC: u32 = AUTHENTICATE | TAG;
const PARTS: u32 = SEEK | JOIN;
const BOTH_WAYS: u32 = ENCRYPT | DECRYPT;

algorithms! {
    CHACHA {
        CHACHA_STREAM = 0, XOR, 0;
        CHACHA_POLY1305 = 1, ABSORB | BOTH_WAYS | MAC | XOR | PARTS, 16;
    }
    SALSA {
        SALSA_STREAM = 0, XOR, 0;
        SECRETBOX = 1, BOTH_WAYS | TAG | PARTS, 16;
    }
    MANY {
        SEALED_MESSAGES = 0, BOTH_WAYS, 0;
    }
    POLY1305 {
        POLY1305_MAC = 0, MAC, 16;
    }
    AES {
        ECB_ENCRYPT = 0, ENCRYPT, 0;
        ECB_DECRYPT = 1, DECRYPT, 0;
        CBC_ENCRYPT = 2, ENCRYPT | AUTHENTICATE | FINISH, 16;
        CBC_DECRYPT = 3, DECRYPT | FINISH, 16;
        CTR = 4, XOR | SEEK, 0;
        CFB = 5, BOTH_WAYS, 0;
        CFB8 = 6, BOTH_WAYS, 0;
        XTS_ENCRYPT = 7, ENCRYPT | FINISH, 16;
        XTS_DECRYPT = 8, DECRYPT | FINISH, 16;
        UNWRAP_PASS = 9, DECRYPT | FINISH, 8;
        WRAP_PASS = 10, ENCRYPT | FINISH, 8;
        GCM = 11, ABSORB | BOTH_WAYS | TAG | PARTS, 16;
        GCM_SIV = 12, ABSORB | DECRYPT | MAC | XOR | PARTS, 16;
        GHASH = 13, MAC, 16;
        POLYVAL = 14, MAC, 16;
        CMAC = 15, MAC, 16;
        OFB = 16, BOTH_WAYS, 0;
    }
    AEGIS {
        AEGIS_128 = 0, ABSORB | BOTH_WAYS | TAG, 32;
        AEGIS_256 = 1, ABSORB | BOTH_WAYS | TAG, 32;
        AEGIS_128_MAC = 2, MAC, 32;
        AEGIS_256_MAC = 3, MAC, 32;
    }
    HASH {
        DIGEST = 0, AUTHENTICATE | FINISH, 64;
        HMAC = 1, MAC, 64;
        BLAKE2B = 2, AUTHENTICATE | FINISH, 64;
        HKDF_SHA256 = 3, XOR, 0;
    }
    TEXT {
        DIGITS = 0, BOTH_WAYS, 0;
    }
}
