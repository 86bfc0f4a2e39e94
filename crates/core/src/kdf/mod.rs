//! The password KDFs: PBKDF2, scrypt and Argon2, and bcrypt, which is a WebAssembly module of its own.
//!
//! They take long and may take much memory, so they do not go through a frame. A host turns a
//! [`Request`] into a [`Plan`], finds the memory that the plan names, and advances a [`Derivation`]
//! a little at a time, from one thread or several. Nothing here allocates or waits.
//!
//! Each KDF describes itself as a row of *stages*. A stage has *parts*, which can run side by side,
//! and a part has *steps*, which run in order. All state lies in the working memory, so the work
//! can pause after any step.

// wasm-stack: 16384 bytes

#![cfg_attr(not(feature = "kdf"), allow(dead_code, reason = "bcrypt needs few of the helpers"))]

#[cfg(feature = "kdf")]
mod argon2;
#[cfg(feature = "bcrypt")]
mod bcrypt;
mod cells;
mod derivation;
#[cfg(feature = "kdf")]
mod pbkdf2;
mod request;
#[cfg(feature = "kdf")]
mod scrypt;
#[cfg(test)]
mod tests;

pub use cells::Line;
pub use derivation::{Budget, Derivation, Progress};
pub use request::{Plan, Request};

use crate::cpu::Cpu;
use core::cell::Cell;
use core::ops::Range;

/// The most parts of a stage, and so the most threads that one derivation can use.
pub const MOST_PARTS: usize = 16;

/// Time, in the nanoseconds of a recent desktop processor. It is an estimate, which sizes the
/// pieces of work for hosts that have no clock.
type Cost = u64;

/// What one part has to do in one stage.
#[derive(Clone, Copy)]
struct Task {
    steps: u64,
    step_cost: Cost,
}

impl Task {
    /// For a stage that has one part only.
    fn unless_other(self, part: usize) -> Self {
        if part == 0 { self } else { Self { steps: 0, ..self } }
    }
}

/// What the steps work with.
struct Context<'a> {
    cpu: Cpu,
    password: &'a [Cell<u8>],
    salt: &'a [Cell<u8>],
    secret: &'a [Cell<u8>],
    associated_data: &'a [Cell<u8>],
    key: &'a [Cell<u8>],
    work: &'a [Cell<Line>],
}

/// In one stage, no part may touch memory that another part writes.
trait Kdf {
    /// The size of the working memory.
    fn lines(&self) -> u64;
    /// From 1 to [`MOST_PARTS`].
    fn parts(&self) -> usize;
    fn stages(&self) -> u64;
    /// The cost of the main loop, against which progress is measured.
    fn cost(&self) -> Cost;
    fn task(&self, stage: u64, part: usize) -> Task;
    fn run(&self, context: &Context, stage: u64, part: usize, steps: Range<u64>);
}

/// The numbers below `count` that fall to `part`, when they are shared out evenly.
fn share(count: usize, part: usize, parts: usize) -> Range<usize> {
    let bound = |part: usize| (count as u64 * part as u64 / parts as u64) as usize;
    bound(part)..bound(part + 1)
}

/// For a task that takes items in turn, with `each` steps for each: the items that `steps` reach,
/// and which steps of their own.
fn by_item(steps: Range<u64>, each: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let each = each as u64;
    (steps.start / each..steps.end.div_ceil(each)).map(move |item| {
        let own = |step: u64| step.saturating_sub(item * each).min(each) as usize;
        (item as usize, own(steps.start)..own(steps.end))
    })
}
