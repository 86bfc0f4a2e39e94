//! PBKDF2 (RFC 8018, section 5.2) with HMAC (RFC 2104), over RustCrypto's hashes.
//!
//! ```text
//! T_i = U_1 ^ ... ^ U_c      U_1 = PRF(P, S || INT(i))      U_j = PRF(P, U_{j-1})
//! ```
//!
//! The first stage hashes the password and the salt. In the second, a step is one `U`.

mod sha;

use super::cells::{self, Line};
use super::{Context, Cost, Kdf, Request, Task, by_item};
use crate::abi::function;
use crate::cpu::Cpu;
use crate::frame::Failure;
use crate::hash::function::{Function, MAX_BLOCK_BYTES, Output, State as Saved};
use crate::hash::{IPAD, OPAD};
use crate::memory::Input;
use bytemuck::{Pod, Zeroable};
use core::cell::Cell;
use core::ops::Range;
use sha::Rehash;
use sha2::digest::typenum::Unsigned;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Costs {
    /// A number from [`function`].
    hash: u32,
    c: u32,
    unused: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct State {
    /// HMAC's two hashes after their block of key, and the inner one after the salt too.
    inner: Saved,
    outer: Saved,
    salted: Saved,
    u: Output,
    t: Output,
}

pub const STATE_LINES: usize = size_of::<State>().div_ceil(size_of::<Line>());

/// HMAC with one hash function.
struct Prf {
    hash: Function,
    cost: Cost,
    iterate: fn(&mut State, Range<usize>),
}

impl Prf {
    const SHA256: &Self = &Self::of::<sha2::Sha256>();

    const fn of<D: Rehash>() -> Self {
        Self { hash: Function::of::<D>(), cost: 4 * D::BlockSize::U64, iterate: iterate::<D> }
    }
}

pub struct Pbkdf2 {
    prf: &'static Prf,
    c: u64,
    key_length: u32,
}

impl Pbkdf2 {
    pub const STAGES: u64 = 2;

    pub fn new(&Request { costs, key_length, .. }: &Request) -> Result<Self, Failure> {
        let Costs { hash, c, .. } = bytemuck::cast(costs);
        let prf = match hash {
            _ if c == 0 => return Err(Failure::Refused),
            function::SHA1 => &const { Prf::of::<sha1::Sha1>() },
            function::SHA224 => &const { Prf::of::<sha2::Sha224>() },
            function::SHA256 => Prf::SHA256,
            function::SHA384 => &const { Prf::of::<sha2::Sha384>() },
            function::SHA512 => &const { Prf::of::<sha2::Sha512>() },
            _ => return Err(Failure::Refused),
        };
        Ok(Self { prf, c: c.into(), key_length })
    }

    /// As scrypt uses it.
    pub fn once_with_sha256(key_length: u32) -> Self {
        Self { prf: Prf::SHA256, c: 1, key_length }
    }

    fn start(&self, state: &mut State, &Context { cpu, password, salt, .. }: &Context) {
        let hash = &self.prf.hash;
        let mut key = [0; MAX_BLOCK_BYTES];
        if password.len() > hash.block_bytes {
            let (mut saved, mut digest) = ([0; _], [0; _]);
            (hash.start)(&mut saved, &[]);
            feed(cpu, hash, &mut saved, password);
            (hash.finish)(&saved, &mut digest);
            key[..digest.len()].copy_from_slice(&digest);
        } else {
            cells::feed(password, &mut |all| key[..all.len()].copy_from_slice(all));
        }
        for (saved, pad) in [(&mut state.inner, IPAD), (&mut state.outer, OPAD)] {
            (hash.start)(saved, &key.map(|byte| byte ^ pad)[..hash.block_bytes]);
        }
        state.salted = state.inner;
        feed(cpu, hash, &mut state.salted, salt);
    }

    /// Step `c * (i - 1) + (j - 1)` computes `U_j` of `T_i`.
    fn derive(&self, state: &mut State, context: &Context, steps: Range<u64>) {
        let (hash, c) = (&self.prf.hash, self.c as usize);
        for (i, iterations) in by_item(steps, c) {
            if iterations.start == 0 {
                let mut text = state.salted;
                (hash.update)(context.cpu, &mut text, Input::new(&(i as u32 + 1).to_be_bytes()));
                (hash.finish)(&text, &mut state.u);
                state.t = [0; _];
            }
            (self.prf.iterate)(state, iterations.clone());
            if iterations.end == c {
                cells::store(&context.key[i * hash.output_bytes..], &state.t[..hash.output_bytes]);
            }
        }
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
        let blocks = u64::from(self.key_length.div_ceil(self.prf.hash.output_bytes as u32));
        let steps = if stage == 0 { 1 } else { blocks * self.c };
        Task { steps, step_cost: self.prf.cost }.unless_other(part)
    }

    fn run(&self, context: &Context, stage: u64, _part: usize, steps: Range<u64>) {
        let cell = &cells::view::<State>(context.work)[0];
        let mut state = cell.get();
        match stage {
            0 => self.start(&mut state, context),
            _ => self.derive(&mut state, context, steps),
        }
        cell.set(state);
    }
}

fn feed(cpu: Cpu, hash: &Function, saved: &mut Saved, bytes: &[Cell<u8>]) {
    cells::feed(bytes, &mut |piece| (hash.update)(cpu, saved, Input::new(piece)));
}

/// Adds `U_{j+1}` to `t` for each `j`. Before the first, `u` holds the inner hash of `U_1`.
fn iterate<D: Rehash>(state: &mut State, iterations: Range<usize>) {
    let State { inner, outer, u, t, .. } = state;
    let length = D::OutputSize::USIZE;
    let mut block = D::padding();
    block[..length].copy_from_slice(&u[..length]);
    for j in iterations {
        if j > 0 {
            D::rehash(inner, &mut block);
        }
        D::rehash(outer, &mut block);
        for k in 0..length {
            t[k] ^= block[k];
        }
    }
    u[..length].copy_from_slice(&block[..length]);
}
