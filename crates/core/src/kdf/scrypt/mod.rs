//! scrypt (RFC 7914).
//!
//! ```text
//! B = PBKDF2(P, S, 1, p * 128 * r)      B[i] = ROMix(B[i])      DK = PBKDF2(P, B, 1, dkLen)
//! ```
//!
//! The `p` blocks of `B` are shared out among the parts, and each part has a `V` of its own.

mod mix;

use super::cells::{self, Line};
use super::pbkdf2::{self, Pbkdf2};
use super::{Context, Cost, Kdf, Request, Task, share};
use crate::cpu::Cpu;
use crate::frame::Failure;
use crate::simd::{Portable, Token};
use bytemuck::{Pod, Zeroable};
use core::cell::Cell;
use core::ops::Range;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Costs {
    log_n: u32,
    r: u32,
    p: u32,
    unused: u32,
}

/// Of Salsa20/8 on one line.
const LINE_COST: Cost = 32;

/// The stages before this one expand the password into `B`, and those after it make the key.
const MIXING: u64 = Pbkdf2::STAGES;

pub struct Scrypt {
    n: usize,
    /// The lines in a block of `128 * r` bytes.
    block: usize,
    p: usize,
    parts: usize,
    expand: Pbkdf2,
    compress: Pbkdf2,
}

impl Scrypt {
    pub fn new(request: &Request) -> Result<Self, Failure> {
        let Costs { log_n, r, p, .. } = bytemuck::cast(request.costs);
        if !(1..32).contains(&log_n) || r == 0 || p == 0 {
            return Err(Failure::Refused);
        }
        let b_bytes = r.checked_mul(p).and_then(|blocks| blocks.checked_mul(128));
        Ok(Self {
            expand: Pbkdf2::once_with_sha256(b_bytes.ok_or(Failure::OutOfMemory)?),
            compress: Pbkdf2::once_with_sha256(request.key_length),
            n: 1 << log_n,
            block: 2 * r as usize,
            p: p as usize,
            parts: request.most_parts().min(p as usize),
        })
    }

    /// ROMix is one chain of dependent operations, so vectors gain only where their latency is a
    /// register's. Elsewhere scalar rounds are faster: 1.4 times on Zen 5, and 1.8 in WebAssembly there.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    fn choose_romix(&self, cpu: Cpu, x: &[Cell<Line>], own: &[Cell<Line>], steps: Range<usize>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse) = crate::simd::Sse::detect(cpu)
            && !cpu.has(crate::cpu::feature::SLOW_VECTORS)
        {
            // The vectors stay as wide, and with AVX-512 the compiler gains rotations.
            return crate::simd::with_widest!(cpu, |_wider| self.romix(sse, x, own, steps));
        }
        Portable.vectorize(|| self.romix(Portable, x, own, steps));
    }

    /// Steps 0 to `N - 1` of ROMix fill `V`, and steps `N` to `2N - 1` read it. The block passes back
    /// and forth between `x` and `t`, and since `N` is even it ends in `x`.
    #[inline(always)]
    fn romix<S: mix::Rounds>(
        &self,
        isa: S,
        x: &[Cell<Line>],
        own: &[Cell<Line>],
        steps: Range<usize>,
    ) {
        let Self { n, block, .. } = *self;
        let (t, v) = own.split_at(block);
        let v = |i: usize| &v[i * block..][..block];
        if steps.start == 0 {
            mix::to_diagonals(x, v(0));
        }
        for i in steps.start..steps.end.min(n) {
            mix::block_mix(isa, [v(i)], if i + 1 < n { v(i + 1) } else { x });
        }
        for i in steps.start.max(n)..steps.end {
            let (from, to) = if i % 2 == 0 { (x, t) } else { (t, x) };
            let chosen = v(mix::integerify(from) & (n - 1));
            cells::prefetch(chosen);
            mix::block_mix(isa, [from, chosen], to);
        }
        if steps.end == 2 * n {
            mix::from_diagonals(x);
        }
    }

    fn mixing_cost(&self) -> Cost {
        self.block as u64 * LINE_COST
    }
}

impl Kdf for Scrypt {
    /// PBKDF2's state, `B`, and then for each part a spare block and `V`.
    fn lines(&self) -> u64 {
        let blocks = self.p as u64 + self.parts as u64 * (1 + self.n as u64);
        pbkdf2::STATE_LINES as u64 + blocks * self.block as u64
    }

    fn parts(&self) -> usize {
        self.parts
    }

    fn stages(&self) -> u64 {
        MIXING + 1 + Pbkdf2::STAGES
    }

    fn cost(&self) -> Cost {
        2 * self.n as u64 * self.p as u64 * self.mixing_cost()
    }

    fn task(&self, stage: u64, part: usize) -> Task {
        match stage {
            ..MIXING => self.expand.task(stage, part),
            MIXING => {
                let blocks = share(self.p, part, self.parts).len() as u64;
                Task { steps: blocks * 2 * self.n as u64, step_cost: self.mixing_cost() }
            }
            _ => self.compress.task(stage - MIXING - 1, part),
        }
    }

    fn run(&self, context: &Context, stage: u64, part: usize, steps: Range<u64>) {
        let (b, rest) = context.work[pbkdf2::STATE_LINES..].split_at(self.p * self.block);
        match stage {
            ..MIXING => {
                self.expand.run(&Context { key: cells::view(b), ..*context }, stage, part, steps);
            }
            MIXING => {
                let own_lines = (1 + self.n) * self.block;
                let own = &rest[part * own_lines..][..own_lines];
                let first = share(self.p, part, self.parts).start;
                for (i, steps) in super::by_item(steps, 2 * self.n) {
                    let x = &b[(first + i) * self.block..][..self.block];
                    self.choose_romix(context.cpu, x, own, steps);
                }
            }
            _ => {
                let context = Context { salt: cells::view(b), ..*context };
                self.compress.run(&context, stage - MIXING - 1, part, steps);
            }
        }
    }
}
