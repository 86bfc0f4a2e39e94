//! Argon2d, Argon2i and Argon2id (RFC 9106), in version 0x13 and the older 0x10.
//!
//! The memory is `p` lanes of `q` blocks. A pass fills it in four slices, each of which is a stage:
//! a lane's segment of a slice refers to no other lane's, so the lanes are shared out among parts.

mod compress;
mod hash;
mod segment;

use super::cells::{self, Line};
use super::{Context, Cost, Kdf, MOST_PARTS, Request, Task, by_item, share};
use crate::abi::kdf as algorithm;
use crate::frame::Failure;
use crate::simd::with_widest;
use bytemuck::{Pod, Zeroable};
use core::cell::Cell;
use core::ops::Range;
use hash::Blake2b;
use segment::Segment;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Costs {
    t: u32,
    m: u32,
    p: u32,
    version: u32,
}

/// The type `y`.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    D = 0,
    I = 1,
    Id = 2,
}

const SLICES: usize = 4;
const BLOCK_BYTES: usize = 1024;
const BLOCK_LINES: usize = BLOCK_BYTES / size_of::<Line>();

const BLOCK_COST: Cost = 200;
const HASH_COST: Cost = 200;

pub struct Argon2 {
    variant: Variant,
    costs: Costs,
    key_length: u32,
    lanes: usize,
    /// The blocks in a segment.
    segment: usize,
    parts: usize,
}

/// With the numbers of the steps in section 3.2.
enum Stage {
    /// 1.
    InitialHash,
    /// 3 and 4.
    FirstBlocks,
    /// 5 and 6.
    Slice { pass: u32, slice: usize },
    /// 7.
    FinalBlock,
    /// 8.
    Tag,
}

impl Argon2 {
    pub fn new(request: &Request) -> Result<Self, Failure> {
        let variant = match request.algorithm {
            algorithm::ARGON2D => Variant::D,
            algorithm::ARGON2I => Variant::I,
            _ => Variant::Id,
        };
        let Request { key_length, input_lengths: [_, salt_length, ..], .. } = *request;
        let costs @ Costs { t, m, p, version } = bytemuck::cast(request.costs);
        let are_costs_valid = t >= 1 && (1..1 << 24).contains(&p) && m >= 8 * p;
        if !are_costs_valid || !matches!(version, 0x10 | 0x13) || key_length < 4 || salt_length < 8
        {
            return Err(Failure::Refused);
        }
        let lanes = p as usize;
        // More parts than threads keep all threads busy when they do not divide the lanes.
        let parts = if request.most_parts() == 1 { 1 } else { lanes.min(MOST_PARTS) };
        Ok(Self {
            variant,
            costs,
            key_length,
            lanes,
            segment: m as usize / (SLICES * lanes),
            parts,
        })
    }

    /// `q`.
    fn columns(&self) -> usize {
        SLICES * self.segment
    }

    /// `m'`.
    fn blocks(&self) -> usize {
        self.lanes * self.columns()
    }

    fn slices(&self) -> u64 {
        SLICES as u64 * u64::from(self.costs.t)
    }

    fn stage(&self, number: u64) -> Stage {
        match number {
            0 => Stage::InitialHash,
            1 => Stage::FirstBlocks,
            _ if number - 2 < self.slices() => {
                let (pass, slice) = ((number - 2) / SLICES as u64, (number - 2) % SLICES as u64);
                Stage::Slice { pass: pass as u32, slice: slice as usize }
            }
            _ if number - 2 == self.slices() => Stage::FinalBlock,
            _ => Stage::Tag,
        }
    }

    /// `B[lane][column]`.
    #[inline(always)]
    fn block<'a>(&self, work: &'a [Cell<Line>], lane: usize, column: usize) -> &'a [Cell<Line>] {
        &work[(lane * self.columns() + column) * BLOCK_LINES..][..BLOCK_LINES]
    }

    fn initial_hash(&self, context: &Context, h0: &[Cell<u8>]) {
        let Costs { t, m, p, version } = self.costs;
        let mut hasher = Blake2b::new(h0.len());
        for number in [p, self.key_length, m, t, version, self.variant as u32] {
            hasher.update_number(number);
        }
        for input in [context.password, context.salt, context.secret, context.associated_data] {
            hasher.update_number(input.len() as u32);
            hasher.update(input);
        }
        hasher.finish(h0);
    }

    fn first_blocks(&self, work: &[Cell<Line>], h0: &[Cell<u8>], lane: usize) {
        for column in 0..2 {
            let block = cells::view(self.block(work, lane, column));
            hash::long(h0, &[column as u32, lane as u32], block, 0..hash::steps(BLOCK_BYTES));
        }
    }
}

impl Kdf for Argon2 {
    /// The blocks, and then `H_0`.
    fn lines(&self) -> u64 {
        self.blocks() as u64 * BLOCK_LINES as u64 + 1
    }

    fn parts(&self) -> usize {
        self.parts
    }

    fn stages(&self) -> u64 {
        2 + self.slices() + 2
    }

    fn cost(&self) -> Cost {
        self.blocks() as u64 * u64::from(self.costs.t) * BLOCK_COST
    }

    fn task(&self, stage: u64, part: usize) -> Task {
        let lanes = share(self.lanes, part, self.parts).len() as u64;
        let alone = |steps, step_cost| Task { steps, step_cost }.unless_other(part);
        match self.stage(stage) {
            Stage::InitialHash => alone(1, HASH_COST),
            Stage::FirstBlocks => {
                Task { steps: lanes, step_cost: 2 * hash::steps(BLOCK_BYTES) * HASH_COST }
            }
            Stage::Slice { .. } => {
                Task { steps: lanes * self.segment as u64, step_cost: BLOCK_COST }
            }
            Stage::FinalBlock => alone(self.lanes as u64 - 1, BLOCK_COST),
            Stage::Tag => alone(hash::steps(self.key_length as usize), HASH_COST),
        }
    }

    fn run(&self, context: &Context, stage: u64, part: usize, steps: Range<u64>) {
        let (work, h0) = context.work.split_at(context.work.len() - 1);
        let first_lane = share(self.lanes, part, self.parts).start;
        let last_block = |lane| self.block(work, lane, self.columns() - 1);
        match self.stage(stage) {
            Stage::InitialHash => self.initial_hash(context, cells::view(h0)),
            Stage::FirstBlocks => {
                for step in steps {
                    self.first_blocks(work, cells::view(h0), first_lane + step as usize);
                }
            }
            Stage::Slice { pass, slice } => {
                for (i, indexes) in by_item(steps, self.segment) {
                    let segment = Segment { argon2: self, work, pass, slice, lane: first_lane + i };
                    with_widest!(context.cpu, |isa| segment.fill(isa, indexes));
                }
            }
            // `C` takes the place of the first lane's last block.
            Stage::FinalBlock => {
                for step in steps {
                    let [c, other] = [0, 1 + step as usize].map(last_block).map(cells::view::<u64>);
                    for (c, other) in c.iter().zip(other) {
                        c.set(c.get() ^ other.get());
                    }
                }
            }
            Stage::Tag => hash::long(cells::view(last_block(0)), &[], context.key, steps),
        }
    }
}
