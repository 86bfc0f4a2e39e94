//! The copy of a long input, made while threads already work on it.
//!
//! The call that submits the job copies parts from the back. Threads take parts from the front, and
//! read those where the caller has them, so those are never copied. The call returns only when the
//! two have met and no thread is reading the caller's bytes.

use crate::arguments::Region;
use crate::lock::{Lock, yield_thread};
use crate::pages;
use fleetcipher_core::scrub;

pub struct Snapshot(Lock<State>);

struct State {
    /// The caller's bytes, once the call has their address.
    source: Option<Region>,
    /// Threads have chosen the parts before `front`, and the call those from `back` on.
    front: usize,
    back: usize,
    /// How many parts threads have finished reading, and the first of those that are copied.
    read: usize,
    copied: usize,
}

impl Snapshot {
    /// For an input of which the first `missing` parts have yet to be copied.
    pub fn new(missing: usize) -> Self {
        Self(Lock::new(State { source: None, front: 0, back: missing, read: 0, copied: missing }))
    }

    /// Lets threads go on without the copy, for a job that has failed.
    pub fn abandon(&self) {
        self.0.with(|it| (it.back, it.copied) = (0, 0));
    }

    /// Copies to `target` the parts of `source` that no thread gets to first.
    ///
    /// # Safety
    ///
    /// Both must be valid until this returns, of one length, and apart.
    pub unsafe fn take(&self, source: Region, target: Region, part_bytes: usize) {
        pages::prefer_huge(target.start, target.len);
        self.0.with(|it| it.source = Some(source));
        while let Some(index) = self.0.with(State::choose_last) {
            let [from, to] = [source, target].map(|it| it.part(index * part_bytes, part_bytes));
            // SAFETY: the caller's promise, and threads keep off this part until it is `copied`.
            unsafe { scrub::copy(from.start, to.start, from.len) };
            self.0.with(|it| it.copied = index);
        }
        // Parts are claimed in order, so a thread has each of those before `back`.
        while self.0.with(|it| it.read < it.back) {
            yield_thread();
        }
    }

    /// Gives `work` the caller's bytes if it is to read this part there, and else waits for its copy.
    pub fn with_part(&self, index: usize, work: impl FnOnce(Option<Region>)) {
        let source = loop {
            match self.0.with(|it| it.choose(index)) {
                Some(source) => break source,
                None => yield_thread(),
            };
        };
        work(source);
        self.0.with(|it| it.read += usize::from(source.is_some()));
    }
}

impl State {
    fn choose_last(&mut self) -> Option<usize> {
        (self.back > self.front).then(|| {
            self.back -= 1;
            self.back
        })
    }

    /// Gives nothing while the part is neither copied nor to be read at its source.
    fn choose(&mut self, index: usize) -> Option<Option<Region>> {
        if index >= self.back {
            return (index >= self.copied).then_some(None);
        }
        let source = self.source?;
        self.front = self.front.max(index + 1);
        Some(Some(source))
    }
}
