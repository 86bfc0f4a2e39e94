//! Hex and base64 (RFC 4648) in constant time, in place.
//!
//! The data has room for the digits, and is a multiple of 64 bytes. `ENCRYPT` fills it with the
//! digits of the bytes at its start. `DECRYPT` leaves the bytes at its start and zeros after them,
//! except that its last byte is not zero if any character was no digit. The option is the alphabet.
//!
//! A table would put the digits of a key into cache addresses. But an alphabet is a few runs of
//! consecutive characters, so each byte is compared with every run, and moved by that run's distance.

// wasm-stack: 512 bytes

#[cfg(test)]
mod tests;

use crate::abi::alphabet;
use crate::cipher::{Cipher, drive};
use crate::cpu::Cpu;
use crate::frame::{Call, Failure, Outcome, Params};
use crate::memory::Data;
use crate::simd::{Bytes, with_widest};
use bytemuck::{Pod, Zeroable, bytes_of};

/// A whole number of vectors of any width.
const UNIT_BYTES: usize = 64;

/// The first digit of a run, its value, and the number of digits.
type Run = (u8, u8, u8);

const HEX: [Run; 2] = [(b'0', 0, 10), (b'a', 10, 6)];
const UPPER_HEX: [Run; 1] = [(b'A', 10, 6)];
const LETTERS_AND_DECIMALS: [Run; 3] = [(b'A', 0, 26), (b'a', 26, 26), (b'0', 52, 10)];
const STANDARD: [Run; 2] = [(b'+', 62, 1), (b'/', 63, 1)];
const URL_SAFE: [Run; 2] = [(b'-', 62, 1), (b'_', 63, 1)];

pub fn run(call: &mut Call) -> Outcome {
    if !call.data.len().is_multiple_of(UNIT_BYTES) {
        return Err(Failure::Refused);
    }
    drive::<Text>((call.cpu, call.params.option), call)
}

/// There is no key, and no state.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Text;

impl Cipher for Text {
    type Isa = (Cpu, u32);
    const KEY_BYTES: usize = 0;

    fn set_key(&mut self, _: Self::Isa, _params: &Params) -> Outcome {
        Ok(())
    }

    fn encrypt(&mut self, (cpu, option): Self::Isa, data: Data) -> Outcome {
        let last = if option == alphabet::BASE64URL { URL_SAFE } else { STANDARD };
        with_widest!(cpu, x86 = [Avx2, Sse], |isa| match option {
            alphabet::HEX => encode::<_, Base16>(isa, &[&HEX], data),
            _ => encode::<_, Base64>(isa, &[&LETTERS_AND_DECIMALS, &last], data),
        });
        Ok(())
    }

    fn decrypt(&mut self, (cpu, option): Self::Isa, data: Data) -> Outcome {
        let (last, other_last) = match option {
            alphabet::BASE64 => (STANDARD, STANDARD),
            alphabet::BASE64URL => (URL_SAFE, URL_SAFE),
            _ => (STANDARD, URL_SAFE),
        };
        with_widest!(cpu, x86 = [Avx2, Sse], |isa| match option {
            alphabet::HEX => decode::<_, Base16>(isa, &[&HEX, &UPPER_HEX], data),
            _ => decode::<_, Base64>(isa, &[&LETTERS_AND_DECIMALS, &last, &other_last], data),
        });
        Ok(())
    }
}

/// Backwards, since the digits overwrite the bytes.
#[inline(always)]
fn encode<S: Bytes, R: Radix>(isa: S, alphabet: &[&[Run]], mut data: Data) {
    let size = size_of::<S::Vector>();
    for i in (0..data.len() / size).rev() {
        let bytes = isa.deal(data.read(i * size / 4 * R::BYTES), R::BYTES);
        let values = R::split(isa, bytes);
        let mut distance = isa.splat(0);
        for runs in alphabet {
            for &(digit, value, count) in *runs {
                let is_in = isa.within(values, value, count);
                distance = isa.or(distance, masked(isa, is_in, digit.wrapping_sub(value)));
            }
        }
        data.write(i * size, isa.add_bytes(values, distance));
    }
}

#[inline(always)]
fn decode<S: Bytes, R: Radix>(isa: S, alphabet: &[&[Run]], mut data: Data) {
    let (size, length) = (size_of::<S::Vector>(), data.len());
    let mut are_all_digits = isa.splat(!0);
    for i in 0..length / size {
        let digits = data.read(i * size);
        let (mut distance, mut is_digit) = (isa.splat(0), isa.splat(0));
        for runs in alphabet {
            for &(digit, value, count) in *runs {
                let is_in = isa.within(digits, digit, count);
                distance = isa.or(distance, masked(isa, is_in, value.wrapping_sub(digit)));
                is_digit = isa.or(is_digit, is_in);
            }
        }
        are_all_digits = isa.and(are_all_digits, is_digit);
        // The vector's unused end falls on digits that are read already.
        let bytes = R::join(isa, isa.add_bytes(digits, distance));
        data.write(i * size / 4 * R::BYTES, isa.gather(bytes, R::BYTES));
    }

    for at in (length / 4 * R::BYTES..length).step_by(16) {
        data.write(at, [0u8; 16]);
    }
    if let Some(last) = length.checked_sub(1) {
        data.write(last, bytes_of(&are_all_digits).iter().fold(0, |strays, mask| strays | !mask));
    }
}

/// How the bits of bytes become the values of digits. Both ways work on each 16 bytes of a vector.
trait Radix {
    /// The bytes that four digits stand for.
    const BYTES: usize;

    /// From the bytes at the start.
    fn split<S: Bytes>(isa: S, bytes: S::Vector) -> S::Vector;
    /// To bytes at the start.
    fn join<S: Bytes>(isa: S, values: S::Vector) -> S::Vector;
}

struct Base16;

impl Radix for Base16 {
    const BYTES: usize = 2;

    #[inline(always)]
    fn split<S: Bytes>(isa: S, bytes: S::Vector) -> S::Vector {
        let twice = isa.shuffle(bytes, &[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]);
        merge(isa, (isa.shift_right(twice, 4), 0x000f_000f), (twice, 0x0f00_0f00))
    }

    #[inline(always)]
    fn join<S: Bytes>(isa: S, values: S::Vector) -> S::Vector {
        let pairs = isa.or(isa.shift_left(values, 4), isa.shift_right(values, 8));
        isa.shuffle(pairs, &[0, 2, 4, 6, 8, 10, 12, 14, 0, 0, 0, 0, 0, 0, 0, 0])
    }
}

/// A 32-bit word holds three bytes as one number, then two halves of 12 bits, then four values.
struct Base64;

impl Radix for Base64 {
    const BYTES: usize = 3;

    #[inline(always)]
    fn split<S: Bytes>(isa: S, bytes: S::Vector) -> S::Vector {
        let x = isa.shuffle(bytes, &[2, 1, 0, 0, 5, 4, 3, 0, 8, 7, 6, 0, 11, 10, 9, 0]);
        let x = merge(isa, (isa.shift_right(x, 12), 0xfff), (isa.shift_left(x, 16), 0xfff_0000));
        merge(isa, (isa.shift_right(x, 6), 0x003f_003f), (isa.shift_left(x, 8), 0x3f00_3f00))
    }

    #[inline(always)]
    fn join<S: Bytes>(isa: S, x: S::Vector) -> S::Vector {
        let x = merge(isa, (isa.shift_left(x, 6), 0xfc0_0fc0), (isa.shift_right(x, 8), 0x3f_003f));
        let x = merge(isa, (isa.shift_left(x, 12), 0xff_f000), (isa.shift_right(x, 16), 0xfff));
        isa.shuffle(x, &[2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0])
    }
}

/// In each 32-bit word, the bits of two vectors that their masks choose.
#[inline(always)]
fn merge<S: Bytes>(isa: S, a: (S::Vector, u32), b: (S::Vector, u32)) -> S::Vector {
    let [mask_a, mask_b] = [a.1, b.1].map(|mask| u64::from(mask) * 0x1_0000_0001);
    isa.or(isa.and(a.0, isa.splat(mask_a)), isa.and(b.0, isa.splat(mask_b)))
}

/// `byte` where `mask` has ones.
#[inline(always)]
fn masked<S: Bytes>(isa: S, mask: S::Vector, byte: u8) -> S::Vector {
    isa.and(mask, isa.splat(u64::from_ne_bytes([byte; 8])))
}
