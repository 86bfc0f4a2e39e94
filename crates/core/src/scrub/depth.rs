//! How many bytes of stack each kind of work can use.
//!
//! Zeroing a kibibyte takes about 10 ns, so a short call cannot afford the greatest of these.
//! `scripts/build/stack.js` reads them here, and follows every path through the machine code of each
//! build. A release that goes deeper fails, and says what it needs. A build from source, with
//! whatever compiler, is made again with a larger [`FACTOR`].

use crate::abi::{algorithm, family, function};
use crate::cpu::{Cpu, feature};
use crate::frame::Header;

pub const COPY: usize = by_system(256, 256, 256);
const ARX: usize = by_system(3840, 6656, 2048);
const GCM_INSTRUCTIONS: usize = by_system(2048, 3072, 4096);
const AES_INSTRUCTIONS: usize = by_system(3072, 4096, 5120);
const AES_SOFTWARE: usize = by_system(8192, 10240, 10240);
const AEGIS: usize = by_system(3328, 4096, 4096);
const SHORT_HASH: usize = by_system(4864, 7168, 4608);
const LONG_HASH: usize = by_system(5632, 7168, 4608);
const LONG_SHA512: usize = by_system(14336, 14336, 4608);
const TEXT: usize = by_system(1536, 2048, 2048);
const MANY: usize = by_system(14336, 14336, 6144);
pub const DEEPEST: usize = by_system(45056, 45056, 32768);

/// From this length on, SHA-2 has kernels of ours. That of SHA-512 keeps whole schedules.
pub const LONG_HASH_BYTES: usize = 2048;

const FACTOR: usize = match option_env!("FLEETCIPHER_SCRUB_FACTOR") {
    Some(digits) => match usize::from_str_radix(digits, 10) {
        Ok(factor @ 1..) => factor,
        _ => panic!("FLEETCIPHER_SCRUB_FACTOR must be a whole number above 0"),
    },
    None => 1,
};

/// The second serves the other systems on x86-64, whose frames hold more of the caller's registers,
/// and 32-bit processors.
const fn by_system(linux_x64: usize, other: usize, arm64: usize) -> usize {
    FACTOR
        * if cfg!(all(target_arch = "x86_64", target_os = "linux")) {
            linux_x64
        } else if cfg!(target_arch = "aarch64") {
            arm64
        } else {
            other
        }
}

#[inline(always)]
pub fn of_call(header: &Header, external_length: Option<usize>) -> usize {
    let length = external_length.unwrap_or(header.data_length as usize);
    match header.family {
        family::CHACHA | family::SALSA | family::POLY1305 => ARX,
        family::AES if !Cpu::detect(header.level).has(feature::AES) => AES_SOFTWARE,
        family::AES if header.algorithm == algorithm::GCM => GCM_INSTRUCTIONS,
        family::AES => AES_INSTRUCTIONS,
        family::AEGIS => AEGIS,
        family::HASH if length < LONG_HASH_BYTES => SHORT_HASH,
        family::HASH if !matches!(header.option, function::SHA384 | function::SHA512) => LONG_HASH,
        family::HASH => LONG_SHA512,
        family::MANY => MANY,
        family::TEXT => TEXT,
        _ => DEEPEST,
    }
}
