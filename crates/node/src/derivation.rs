//! A derivation with its memory, and its rounds on the threads of the host's pool.

use crate::arguments::Region;
use crate::heap::{try_box, try_zeros};
use crate::lock::yield_thread;
use crate::pages::Pages;
use crate::work::Task;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Relaxed};
use fleetcipher_core::frame::Failure;
use fleetcipher_core::kdf::{Budget, Derivation, Plan, Progress};
use fleetcipher_core::scrub;

/// How often a thread that has nothing to do yields before it leaves the rest to the others. That
/// is about a millisecond, and a stage usually ends within a quarter of one.
const MOST_YIELDS: u32 = 2000;

struct Shared {
    /// It borrows the next three, whose memory does not move. The allocator wipes the vectors.
    derivation: Derivation<'static>,
    _request: Vec<u8>,
    key: Vec<u8>,
    pages: Pages,
    handles: AtomicUsize,
}

/// As an `Arc`, which cannot be made without the risk of ending the process.
pub struct Handle(NonNull<Shared>);

impl Handle {
    /// # Safety
    ///
    /// `source` must be valid.
    pub unsafe fn begin(source: Region) -> Result<Self, Failure> {
        let mut request = try_zeros(source.len)?;
        // SAFETY: both hold this many bytes, and JavaScript has no pointer to the copy.
        unsafe { scrub::copy(source.start, request.as_mut_ptr(), source.len) };
        let plan = Plan::new(&request)?;
        let mut key = try_zeros(plan.key_bytes())?;
        let pages = Pages::new(plan.lines()).ok_or(Failure::OutOfMemory)?;
        let borrowed = [&raw mut request[..], &raw mut key[..]];
        // SAFETY: `Shared` keeps all three while the derivation lasts, and reads only the key, once
        // that is done.
        let derivation = unsafe {
            Derivation::new(plan, &mut *borrowed[0], &mut *borrowed[1], &mut *pages.lines)
        };
        let shared = Shared { derivation, _request: request, key, pages, handles: 1.into() };
        Ok(Self(Box::leak(try_box(shared).ok_or(Failure::OutOfMemory)?).into()))
    }

    fn shared(&self) -> &Shared {
        // SAFETY: it lives while any handle does.
        unsafe { self.0.as_ref() }
    }

    pub fn derivation(&self) -> &Derivation<'static> {
        &self.shared().derivation
    }

    pub fn key(&self) -> Option<&[u8]> {
        self.derivation().has_key().then(|| &self.shared().key[..])
    }

    /// Works on the calling thread, which may be any.
    pub fn advance(&self, microseconds: u32) {
        if scrub::after(|| self.work(microseconds)) == Progress::Done {
            // SAFETY: a derivation that is done has wiped the memory, and touches it no more.
            unsafe { self.shared().pages.discard() };
        }
    }

    /// While other threads finish a stage this one waits, so it joins the next without a pass of
    /// the event loop.
    fn work(&self, microseconds: u32) -> Progress {
        let mut budget = Budget::new(microseconds);
        let mut yields = 0;
        loop {
            let before = budget;
            let progress = self.derivation().advance(&mut budget);
            yields = if budget == before { yields + 1 } else { 0 };
            if progress != Progress::Blocked || yields == MOST_YIELDS {
                return progress;
            }
            yield_thread();
        }
    }
}

impl Clone for Handle {
    fn clone(&self) -> Self {
        self.shared().handles.fetch_add(1, Relaxed);
        Self(self.0)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if self.shared().handles.fetch_sub(1, AcqRel) == 1 {
            scrub::after(|| self.derivation().wipe_now());
            // SAFETY: `begin` leaked this box, and no other handle is left.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}

/// One `advance` on a thread of the pool.
pub struct Round {
    pub handle: Option<Handle>,
    pub microseconds: u32,
}

// SAFETY: any thread may `advance` a handle, and drop it.
unsafe impl Task for Round {
    fn run(&mut self) {
        if let Some(handle) = self.handle.take() {
            handle.advance(self.microseconds);
        }
    }
}
