//! Poly1305 (RFC 8439, section 2.5).
//!
//! Each 16-byte block, with a one appended, is a number. The tag is the polynomial with those
//! coefficients, evaluated at r modulo p = 2^130 - 5, plus s modulo 2^128. By Horner's rule each
//! block takes h to (h + block) r.
//!
//! Arithmetic on the state wraps rather than checks, since a state can be any bytes. The bounds in
//! the comments show that it never does wrap in a state that this code made.

// wasm-stack: 1024 bytes

mod lanes;
mod parts;
mod radix26;
#[cfg(target_arch = "x86_64")]
mod radix44;
#[cfg(not(target_arch = "wasm32"))]
mod radix64;
mod side_by_side;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "wasm32")]
pub use radix26::Horner;
#[cfg(not(target_arch = "wasm32"))]
pub use radix64::Horner;
pub use side_by_side::Macs;

use crate::cipher::{Cipher, MAX_TAG_BYTES, drive};
use crate::cpu::Cpu;
use crate::frame::{Call, Failure, Outcome, Params};
use crate::memory::{Input, opaque};
use bytemuck::{Pod, Zeroable, cast};

pub fn run(call: &mut Call) -> Outcome {
    drive::<Poly1305>(call.cpu, call)
}

/// A number modulo p as three 64-bit words, lowest first. The top word is at most 4.
type Number = [u64; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Poly1305 {
    r: [u64; 2],
    s: [u64; 2],
    h: Number,
}

impl Poly1305 {
    #[inline(always)]
    pub fn new(key: [u8; 32]) -> Self {
        let [r0, r1, s0, s1]: [u64; 4] = cast(key);
        Self { r: [r0 & 0x0fff_fffc_0fff_ffff, r1 & 0x0fff_fffc_0fff_fffc], s: [s0, s1], h: [0; 3] }
    }

    /// Takes in `message`. Only the last may end in part of a block.
    pub fn update(&mut self, cpu: Cpu, message: Input) {
        let rest = self.whole_blocks(cpu, message);
        if !rest.is_empty() {
            let mut block: [u8; 16] = rest.read_padded();
            block[rest.len() % 16] = 1;
            self.h = blocks(self.h, self.r, Input::new(&block), 0);
        }
    }

    /// Takes in `message` and then zeros up to a whole block, as ChaCha20-Poly1305 does.
    #[inline(never)]
    pub fn update_zero_padded(&mut self, cpu: Cpu, message: Input) {
        let rest = self.whole_blocks(cpu, message);
        if !rest.is_empty() {
            let block: [u8; 16] = rest.read_padded();
            self.h = blocks(self.h, self.r, Input::new(&block), 1);
        }
    }

    /// The sum so far, for a caller that takes in whole blocks itself and then calls `resume`.
    #[inline(always)]
    pub fn horner(&self) -> Horner {
        Horner::new(self.h, self.r)
    }

    #[inline(always)]
    pub fn resume(&mut self, horner: Horner) {
        self.h = horner.total();
    }

    #[inline(always)]
    fn tag(&self) -> [u64; 2] {
        // h is below 2p, and at least p exactly if h + 5 reaches 2^130. Subtracting p then adds 5
        // to the low 128 bits.
        let excess = opaque(add(self.h, [5, 0, 0])[2] >> 2);
        let reduced = add(self.h, [excess.wrapping_mul(5), 0, 0]);
        let [low, high, _] = add(reduced, [self.s[0], self.s[1], 0]);
        [low, high]
    }

    /// Takes in the whole blocks of `message`, and returns the rest.
    #[inline(always)]
    fn whole_blocks<'a>(&mut self, cpu: Cpu, mut message: Input<'a>) -> Input<'a> {
        self.h = lanes::batches(cpu, self.h, self.r, &mut message);
        self.h = blocks(self.h, self.r, message.take_up_to(message.len() & !15), 1);
        message
    }
}

impl Cipher for Poly1305 {
    type Isa = Cpu;
    const KEY_BYTES: usize = size_of::<Self>();

    fn set_key(&mut self, _cpu: Cpu, params: &Params) -> Outcome {
        *self = Self::new(params.key.try_into().or(Err(Failure::Refused))?);
        Ok(())
    }

    #[inline(never)]
    fn authenticate(&mut self, cpu: Cpu, message: Input) -> Outcome {
        self.update(cpu, message);
        Ok(())
    }

    fn finish(&mut self, _cpu: Cpu, _length: usize, tag: &mut [u8; MAX_TAG_BYTES]) -> Outcome {
        tag[..16].copy_from_slice(bytemuck::bytes_of(&self.tag()));
        Ok(())
    }
}

impl Horner {
    /// Takes in the first block of `message` and splits it off, if there is one. `top_bit` is its
    /// bit 128.
    #[inline(always)]
    pub fn take_one(&mut self, message: &mut Input, top_bit: u64) {
        if let Some(block) = message.take(16) {
            self.step([block.read(0), block.read(8), top_bit]);
        }
    }

    #[inline(always)]
    pub fn take_all(&mut self, mut message: Input, top_bit: u64) {
        while message.len() >= 16 {
            self.take_one(&mut message, top_bit);
        }
    }
}

/// Takes in whole blocks with scalar code. WebAssembly has one copy of it, for size.
#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn blocks(h: Number, r: [u64; 2], message: Input, top_bit: u64) -> Number {
    let mut horner = Horner::new(h, r);
    horner.take_all(message, top_bit);
    horner.total()
}

#[inline(always)]
fn add(a: Number, b: Number) -> Number {
    let wide = |[low, middle, _]: Number| u128::from(low) | u128::from(middle) << 64;
    let (sum, carry) = wide(a).overflowing_add(wide(b));
    [sum as u64, (sum >> 64) as u64, a[2].wrapping_add(b[2]).wrapping_add(carry.into())]
}

/// Brings a top word of up to 2^63 + 2^62 down to at most 4, using 2^130 = 5.
#[inline(always)]
fn fold([low, middle, top]: Number) -> Number {
    add([low, middle, top & 3], [(top & !3).wrapping_add(top >> 2), 0, 0])
}
