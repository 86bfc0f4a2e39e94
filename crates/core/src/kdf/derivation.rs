//! A derivation under way, which any number of threads can advance.
//!
//! Each part records the stage that it has reached. A thread claims a part that no other is behind,
//! does some of its steps, and lets it go. So a stage begins only when the one before it is over,
//! and no thread depends on another's coming: one alone does all the parts.
//!
//! After the KDF's own stages comes one that wipes the working memory.

use super::cells::{self, Line};
use super::{Context, Cost, MOST_PARTS, Plan, Request, Task, share};
use crate::cpu::Cpu;
use core::cell::Cell;
use core::ops::Range;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU64};

/// The longest that a part stays claimed, unless one step takes longer.
const TURN: Cost = 250_000;

/// A step of the last stage wipes 4 KiB.
const WIPED_LINES: usize = 64;
const WIPE_COST: Cost = 200;

pub struct Derivation<'a> {
    plan: Plan,
    context: Context<'a>,
    parts: [Part; MOST_PARTS],
    spent: AtomicU64,
    is_abandoned: AtomicBool,
}

// SAFETY: the cells are reached only by the holder of a part. `claim` lets one thread hold a part,
// and only once it has seen every part end the stage before. Within a stage, the parts of a `Kdf`
// keep clear of what the others write.
#[allow(unsafe_code)]
unsafe impl Sync for Derivation<'_> {}

#[derive(Default)]
struct Part {
    is_claimed: AtomicBool,
    stage: AtomicU64,
    /// How many steps of that stage are done.
    steps: AtomicU64,
}

/// How much work a thread is still to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Budget(Cost);

impl Budget {
    /// What a recent desktop processor does in about this time.
    pub fn new(microseconds: u32) -> Self {
        Self(1000 * Cost::from(microseconds))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The budget is spent.
    Paused,
    /// Other threads hold all that can be done now.
    Blocked,
    /// The working memory is wiped, and the key is written unless the work was abandoned.
    Done,
}

impl<'a> Derivation<'a> {
    /// `request` is what `plan` was made from, and `key` and `work` have the sizes that it names.
    /// The caller wipes the first two.
    pub fn new(plan: Plan, request: &'a mut [u8], key: &'a mut [u8], work: &'a mut [Line]) -> Self {
        assert!(key.len() == plan.key_bytes() && work.len() == plan.lines());
        let mut inputs = &Cell::from_mut(request).as_slice_of_cells()[size_of::<Request>()..];
        let [password, salt, secret, associated_data] = plan.request.input_lengths.map(|length| {
            let input;
            (input, inputs) = inputs.split_at(length as usize);
            input
        });
        let context = Context {
            cpu: Cpu::detect(plan.request.level),
            password,
            salt,
            secret,
            associated_data,
            key: Cell::from_mut(key).as_slice_of_cells(),
            work: Cell::from_mut(work).as_slice_of_cells(),
        };
        let (parts, spent, is_abandoned) = Default::default();
        Self { plan, context, parts, spent, is_abandoned }
    }

    pub fn advance(&self, Budget(budget): &mut Budget) -> Progress {
        while !self.is_done() {
            if *budget == 0 {
                return Progress::Paused;
            }
            let Some(part) = self.claim() else { return Progress::Blocked };
            let cost = self.take_turn(part, TURN.min(*budget));
            self.parts[part].is_claimed.store(false, Release);
            self.spent.fetch_add(cost, Relaxed);
            *budget = budget.saturating_sub(cost);
        }
        Progress::Done
    }

    /// Gives up the key. All that is then left to advance is the wiping.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
    }

    /// Abandons the work and wipes its memory, however long that takes.
    pub fn wipe_now(&self) {
        self.abandon();
        while self.advance(&mut Budget(Cost::MAX)) != Progress::Done {}
    }

    fn is_done(&self) -> bool {
        self.stage() > self.wiping_stage()
    }

    pub fn has_key(&self) -> bool {
        self.is_done() && !self.is_abandoned.load(Relaxed)
    }

    /// How much is done. It never falls, and is 1 only at the end.
    pub fn fraction(&self) -> f64 {
        let estimate = self.spent.load(Relaxed) as f64 / self.plan.kdf().cost() as f64;
        if self.is_done() { 1.0 } else { estimate.min(0.999) }
    }

    fn parts(&self) -> &[Part] {
        &self.parts[..self.plan.kdf().parts()]
    }

    fn wiping_stage(&self) -> u64 {
        self.plan.kdf().stages()
    }

    /// The stage that some part has yet to finish.
    fn stage(&self) -> u64 {
        self.parts().iter().map(|part| part.stage.load(Acquire)).fold(u64::MAX, u64::min)
    }

    /// Takes the free part that is furthest behind, so that all reach the end of a stage together.
    fn claim(&self) -> Option<usize> {
        loop {
            let stage = self.stage();
            let is_due =
                |part: &Part| stage <= self.wiping_stage() && part.stage.load(Relaxed) == stage;
            let (index, part) = (self.parts().iter().enumerate())
                .filter(|(_, part)| is_due(part) && !part.is_claimed.load(Relaxed))
                .min_by_key(|(_, part)| part.steps.load(Relaxed))?;
            if !part.is_claimed.swap(true, Acquire) {
                // Another thread may have had it, and finished the stage, since it was chosen.
                if is_due(part) {
                    return Some(index);
                }
                part.is_claimed.store(false, Release);
            }
        }
    }

    /// Does at least one step of a claimed part, if it has any, and returns the cost.
    fn take_turn(&self, index: usize, budget: Cost) -> Cost {
        let (kdf, part) = (self.plan.kdf(), &self.parts[index]);
        let (stage, first) = (part.stage.load(Relaxed), part.steps.load(Relaxed));
        let is_wiping = stage == self.wiping_stage();
        if !is_wiping && self.is_abandoned.load(Relaxed) {
            part.begin(self.wiping_stage());
            return 0;
        }

        let task = if is_wiping { self.wiping_task(index) } else { kdf.task(stage, index) };
        let end = task.steps.min(first + budget.div_ceil(task.step_cost));
        if is_wiping {
            self.wipe(index, first..end);
        } else if first < end {
            kdf.run(&self.context, stage, index, first..end);
        }
        if end < task.steps {
            part.steps.store(end, Relaxed);
        } else {
            part.begin(stage + 1);
        }
        (end - first) * task.step_cost
    }

    fn lines_to_wipe(&self, part: usize) -> &[Cell<Line>] {
        &self.context.work[share(self.context.work.len(), part, self.parts().len())]
    }

    fn wiping_task(&self, part: usize) -> Task {
        let steps = self.lines_to_wipe(part).len().div_ceil(WIPED_LINES) as u64;
        Task { steps, step_cost: WIPE_COST }
    }

    fn wipe(&self, part: usize, steps: Range<u64>) {
        let lines = self.lines_to_wipe(part);
        let [start, end] = [steps.start, steps.end].map(|step| step as usize * WIPED_LINES);
        let lines = &lines[start..end.min(lines.len())];
        if self.is_abandoned.load(Relaxed) {
            // Writing to pages that the work never reached would make the system supply them.
            lines.chunks(WIPED_LINES).filter(|page| !cells::is_blank(page)).for_each(cells::wipe);
        } else {
            cells::wipe(lines);
        }
    }
}

impl Part {
    fn begin(&self, stage: u64) {
        self.steps.store(0, Relaxed);
        self.stage.store(stage, Release);
    }
}
