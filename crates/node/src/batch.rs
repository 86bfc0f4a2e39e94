//! The jobs that go to a thread of the host's pool in one trip.
//!
//! A batch owns its slots until it is back. So nothing that JavaScript does can reach a running
//! job, and neither can the end of its Worker.

use crate::slots::{Slot, Table};
use crate::trip::Errand;
use alloc::boxed::Box;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use fleetcipher_core::scrub;

pub const MOST_JOBS: usize = 8;

/// The batches that are queued or on a thread, over all Workers.
static RUNNING: AtomicU32 = AtomicU32::new(0);

pub struct Batch {
    table: &'static Table,
    slots: [Option<Box<Slot>>; MOST_JOBS],
    is_counted: bool,
}

impl Batch {
    /// Takes the slots with these numbers. Each must hold a job that has yet to run.
    pub fn gather(
        table: &'static Table,
        indexes: impl Iterator<Item = Option<usize>>,
    ) -> Option<Self> {
        let mut batch = Self { table, slots: Default::default(), is_counted: false };
        for (place, index) in batch.slots.iter_mut().zip(indexes) {
            place.insert(table.take(index?)?).job.is_ready().then_some(())?;
        }
        Some(batch)
    }

    /// Counts this batch as running, unless `limit` others are.
    pub fn try_count(&mut self, limit: u32) -> bool {
        let counted = RUNNING.fetch_update(Relaxed, Relaxed, |n| (n < limit).then(|| n + 1));
        self.is_counted = counted.is_ok();
        self.is_counted
    }

    fn uncount(&mut self) {
        if core::mem::take(&mut self.is_counted) {
            RUNNING.fetch_sub(1, Relaxed);
        }
    }
}

/// Only ever on the table's thread.
impl Drop for Batch {
    fn drop(&mut self) {
        self.uncount();
        for slot in self.slots.iter_mut().filter_map(Option::take) {
            self.table.put_back(slot);
        }
    }
}

// SAFETY: a batch owns its slots, and `run` leaves its table alone.
unsafe impl Errand for Batch {
    fn run(&mut self) {
        scrub::after(|| self.slots.iter_mut().flatten().for_each(|slot| slot.job.run()));
        self.uncount();
    }
}
