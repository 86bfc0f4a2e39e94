//! The jobs that wait for threads, and the rule by which threads share them.
//!
//! Threads take parts of the first job, so short jobs end one after another. After a few parts a
//! job goes to the back, so a long one keeps no other waiting.

use crate::job::Job;
use crate::napi::{Deferred, Reference};
use crate::snapshot::Snapshot;
use alloc::collections::VecDeque;
use core::cell::Cell;
use core::ptr::NonNull;

const PARTS_PER_TURN: usize = 4;

/// A job, from `submit` until its promise is resolved.
pub struct Entry {
    pub job: Job,
    pub snapshot: Snapshot,
    pub deferred: Deferred,
    /// They keep the job's three arrays alive.
    pub references: [Reference; 3],
    /// Only the queue uses this, under its lock.
    pub progress: Cell<Progress>,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    claimed: usize,
    running: usize,
    is_queued: bool,
}

/// What a thread does next with a job.
pub enum Claim {
    /// Runs this part, and then calls `finish_part`.
    Part(NonNull<Entry>, usize),
    /// Ends the job, which is now this thread's alone.
    End(NonNull<Entry>),
}

#[derive(Default)]
pub struct Queue(VecDeque<NonNull<Entry>>);

/// # Safety
///
/// The entry must be in the queue or claimed from it, and not yet given up by `Claim::End`.
unsafe fn entry<'a>(pointer: NonNull<Entry>) -> &'a Entry {
    // SAFETY: such an entry is alive, by the promise to `push`.
    unsafe { pointer.as_ref() }
}

impl Queue {
    /// Makes room for `count` jobs in all, so that no thread of the pool has to allocate.
    pub fn reserve(&mut self, count: usize) -> bool {
        self.0.try_reserve(count.saturating_sub(self.0.len())).is_ok()
    }

    /// # Safety
    ///
    /// The entry must stay alive until the queue gives it up.
    pub unsafe fn push(&mut self, pointer: NonNull<Entry>) {
        // SAFETY: the caller's promise.
        unsafe { entry(pointer) }.progress.set(Progress { is_queued: true, ..Progress::default() });
        self.0.push_back(pointer);
    }

    /// How many threads could claim a part now, if that is fewer than `most`.
    pub fn demand(&self, most: usize) -> usize {
        let parts = self.0.iter().take(most).map(|&pointer| {
            // SAFETY: it is in the queue.
            let Entry { job, progress, .. } = unsafe { entry(pointer) };
            if job.is_serial() { 1 } else { job.parts() - progress.get().claimed }
        });
        parts.sum()
    }

    pub fn claim(&mut self) -> Option<Claim> {
        loop {
            let pointer = self.0.pop_front()?;
            // SAFETY: it was in the queue.
            let Entry { job, progress, .. } = unsafe { entry(pointer) };
            let Progress { claimed, running, .. } = progress.get();
            if job.is_stopped() {
                progress.set(Progress { claimed, running, is_queued: false });
                // Otherwise the thread with its last part ends it.
                if running == 0 {
                    return Some(Claim::End(pointer));
                }
                continue;
            }
            progress.set(Progress { claimed: claimed + 1, running: running + 1, is_queued: false });
            if !job.is_serial() {
                self.requeue(pointer);
            }
            return Some(Claim::Part(pointer, claimed));
        }
    }

    /// Tells whether that was the job's last part, and so the job is the caller's to end.
    ///
    /// # Safety
    ///
    /// The caller must have claimed a part of it.
    pub unsafe fn finish_part(&mut self, pointer: NonNull<Entry>) -> bool {
        // SAFETY: the caller's promise.
        let Entry { job, progress, .. } = unsafe { entry(pointer) };
        progress.update(|it| Progress { running: it.running - 1, ..it });
        if job.is_serial() {
            self.requeue(pointer);
        }
        let Progress { running, is_queued, .. } = progress.get();
        running == 0 && !is_queued
    }

    /// Puts back a job that is claimed from, if it has parts left.
    fn requeue(&mut self, pointer: NonNull<Entry>) {
        // SAFETY: both callers have just had it from the queue.
        let Entry { job, progress, .. } = unsafe { entry(pointer) };
        let claimed = progress.get().claimed;
        if claimed == job.parts() {
            return;
        }
        progress.update(|it| Progress { is_queued: true, ..it });
        if claimed.is_multiple_of(PARTS_PER_TURN) {
            self.0.push_back(pointer);
        } else {
            self.0.push_front(pointer);
        }
    }

    /// Gives up the first job, whatever is left of it. No thread may have a part of any.
    pub fn pop(&mut self) -> Option<NonNull<Entry>> {
        self.0.pop_front()
    }
}
