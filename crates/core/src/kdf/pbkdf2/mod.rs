//! PBKDF2 (RFC 8018, section 5.2) with HMAC (RFC 2104), over RustCrypto's hashes.
//!
//! ```text
//! T_i = U_1 ^ ... ^ U_c      U_1 = PRF(P, S || INT(i))      U_j = PRF(P, U_{j-1})
//! ```
//!
//! The first stage hashes the password and the salt. In the second, a step is one `U`.

mod sha;

use super::cells::{self, Line};
use super::{Context, Cost, Kdf, Task, by_item};
use crate::abi::function;
use crate::frame::Failure;
use bytemuck::{Pod, Zeroable};
use core::cell::Cell;
use core::ops::Range;
use sha::{Hasher, MAX_BLOCK_BYTES, Saved};
use sha2::digest::typenum::Unsigned;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Costs {
    /// A number from [`function`].
    hash: u32,
    c: u32,
    unused: [u32; 2],
}

type Bytes = [Cell<u8>];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct State {
    /// HMAC's two hashes after their block of key, and the inner one after the salt too.
    inner: Saved,
    outer: Saved,
    salted: Saved,
    u: [u8; 64],
    t: [u8; 64],
}

pub const STATE_LINES: usize = size_of::<State>().div_ceil(size_of::<Line>());

/// HMAC with one hash function.
#[derive(Clone, Copy)]
struct Prf {
    output_bytes: u32,
    cost: Cost,
    start: fn(&mut State, &Bytes, &Bytes),
    iterate: fn(&mut State, u64, Range<u64>, &Bytes),
}

impl Prf {
    const SHA256: Self = Self::of::<sha2::Sha256>();

    const fn of<D: Hasher>() -> Self {
        let (output_bytes, cost) = (D::OutputSize::U32, 4 * D::BlockSize::U64);
        Self { output_bytes, cost, start: start::<D>, iterate: iterate::<D> }
    }
}

pub struct Pbkdf2 {
    prf: Prf,
    c: u64,
    key_length: u32,
}

impl Pbkdf2 {
    pub const STAGES: u64 = 2;

    pub fn new(Costs { hash, c, .. }: Costs, key_length: u32) -> Result<Self, Failure> {
        let prf = match hash {
            _ if c == 0 => return Err(Failure::Refused),
            function::SHA1 => Prf::of::<sha1::Sha1>(),
            function::SHA224 => Prf::of::<sha2::Sha224>(),
            function::SHA256 => Prf::SHA256,
            function::SHA384 => Prf::of::<sha2::Sha384>(),
            function::SHA512 => Prf::of::<sha2::Sha512>(),
            _ => return Err(Failure::Refused),
        };
        Ok(Self { prf, c: c.into(), key_length })
    }

    /// As scrypt uses it.
    pub fn once_with_sha256(key_length: u32) -> Self {
        Self { prf: Prf::SHA256, c: 1, key_length }
    }
}

impl Kdf for Pbkdf2 {
    fn lines(&self) -> u64 {
        STATE_LINES as u64
    }

    fn parts(&self) -> usize {
        1
    }

    fn stages(&self) -> u64 {
        Self::STAGES
    }

    fn cost(&self) -> Cost {
        self.task(1, 0).steps.saturating_mul(self.prf.cost)
    }

    fn task(&self, stage: u64, part: usize) -> Task {
        let blocks = u64::from(self.key_length.div_ceil(self.prf.output_bytes));
        let steps = if stage == 0 { 1 } else { blocks * self.c };
        Task { steps, step_cost: self.prf.cost }.unless_other(part)
    }

    fn run(&self, context: &Context, stage: u64, _part: usize, steps: Range<u64>) {
        let cell = &cells::view::<State>(context.work)[0];
        let mut state = cell.get();
        match stage {
            0 => (self.prf.start)(&mut state, context.password, context.salt),
            _ => (self.prf.iterate)(&mut state, self.c, steps, context.key),
        }
        cell.set(state);
    }
}

fn start<D: Hasher>(state: &mut State, password: &Bytes, salt: &Bytes) {
    let mut key = [0; MAX_BLOCK_BYTES];
    if password.len() > D::BlockSize::USIZE {
        let mut hasher = D::new();
        cells::feed(password, &mut |piece| hasher.update(piece));
        key[..D::OutputSize::USIZE].copy_from_slice(&hasher.finalize());
    } else {
        cells::feed(password, &mut |all| key[..all.len()].copy_from_slice(all));
    }
    let keyed = |pad: u8| D::new_with_prefix(&key.map(|byte| byte ^ pad)[..D::BlockSize::USIZE]);
    let mut inner = keyed(0x36);
    state.outer = keyed(0x5c).save();
    state.inner = inner.save();
    cells::feed(salt, &mut |piece| inner.update(piece));
    state.salted = inner.save();
}

/// Step `c * (i - 1) + (j - 1)` computes `U_j` of `T_i`.
fn iterate<D: Hasher>(state: &mut State, c: u64, steps: Range<u64>, key: &Bytes) {
    let State { inner, outer, salted, u, t } = state;
    let length = D::OutputSize::USIZE;
    let mut block = D::padding();
    block[..length].copy_from_slice(&u[..length]);
    for (i, iterations) in by_item(steps, c as usize) {
        for j in iterations.clone() {
            if j == 0 {
                *t = [0; 64];
                let first = D::restore(salted).chain_update((i as u32 + 1).to_be_bytes());
                block[..length].copy_from_slice(&first.finalize());
            } else {
                D::rehash(inner, &mut block);
            }
            D::rehash(outer, &mut block);
            for k in 0..length {
                t[k] ^= block[k];
            }
        }
        if iterations.end == c as usize {
            cells::store(&key[i * length..], &t[..length]);
        }
    }
    u[..length].copy_from_slice(&block[..length]);
}
