//! The numbered places in which one JavaScript thread keeps its jobs while they are not running.

use crate::job::Job;
use crate::napi::*;
use alloc::alloc::{Layout, alloc};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ptr::{NonNull, null_mut};

const MOST_SLOTS: usize = 1 << 16;

/// The few bytes of an emptied table are never freed, because hosts differ in what they may still
/// call after a Worker's cleanup.
#[derive(Default)]
pub struct Table(RefCell<Vec<Option<Box<Slot>>>>);

pub struct Slot {
    index: usize,
    pub job: Job,
    /// Keep alive the arrays that the job uses in place.
    pub references: [Reference; 2],
}

impl Table {
    /// Takes out the slot numbered `index`, unless it is unused or out already.
    pub fn take(&self, index: usize) -> Option<Box<Slot>> {
        self.0.try_borrow_mut().ok()?.get_mut(index)?.take()
    }

    /// As `take`, but makes a slot where there is none.
    pub fn take_or_make(&self, index: usize) -> Option<Box<Slot>> {
        self.take(index).or_else(|| {
            let mut slots = self.0.try_borrow_mut().ok().filter(|_| index < MOST_SLOTS)?;
            let len = slots.len().max(index + 1);
            let missing = len - slots.len();
            slots.try_reserve(missing).ok()?;
            slots.resize_with(len, || None);
            try_box(Slot { index, job: Job::new(), references: [null_mut(); 2] })
        })
    }

    /// After `close` there is no place to return to, and the slot is dropped.
    pub fn put_back(&self, slot: Box<Slot>) {
        if let Ok(mut slots) = self.0.try_borrow_mut()
            && let Some(place) = slots.get_mut(slot.index)
        {
            *place = Some(slot);
        }
    }

    pub fn close(&self) {
        if let Ok(mut slots) = self.0.try_borrow_mut() {
            *slots = Vec::new();
        }
    }
}

impl Slot {
    /// # Safety
    ///
    /// `env` must be the slot's own, and running.
    pub unsafe fn clear(&mut self, env: Env, kept_bytes: usize) {
        self.job.clear(kept_bytes);
        for reference in core::mem::take(&mut self.references) {
            if !reference.is_null() {
                // SAFETY: the reference is of `env`, and the slot has just forgotten it.
                unsafe { napi_delete_reference(env, reference) };
            }
        }
    }
}

/// As `Box::new`, but running out of memory does not end the process.
pub fn try_box<T>(value: T) -> Option<Box<T>> {
    const { assert!(size_of::<T>() > 0) };
    // SAFETY: the layout is `T`'s and not empty, and the box is filled before it is made.
    unsafe {
        let place = NonNull::new(alloc(Layout::new::<T>()).cast::<T>())?;
        place.write(value);
        Some(Box::from_raw(place.as_ptr()))
    }
}
