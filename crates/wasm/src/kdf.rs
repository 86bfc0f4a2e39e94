//! The exports of the KDF module. An instance serves one derivation at a time.
//!
//! 1. `reserve(length)` returns the address at which to write the request, or 0.
//! 2. `begin()` returns 0, or a `Failure`.
//! 3. `advance(microseconds)` returns the fraction that is done. Call it until that is 1.
//! 4. `key()` returns the address of the key, or 0 if there is none.
//! 5. `end()` wipes everything. It may come at any time after the first step, and then the next
//!    derivation reuses the memory.
//!
//! After `abandon()`, `advance` only wipes. The first two grow the memory, which detaches its views.

use core::arch::wasm32::{memory_grow, memory_size};
use core::cell::Cell;
use core::ptr::{NonNull, null_mut, with_exposed_provenance_mut};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use fleetcipher_core::frame::{Failure, Outcome};
use fleetcipher_core::kdf::{Budget, Derivation, Plan};

const PAGE_BYTES: usize = 65536;

/// Memory from `grow`, until `end` wipes and forgets it.
struct Held<T>(Cell<Option<NonNull<[T]>>>);

// SAFETY: the module has one thread.
unsafe impl<T> Sync for Held<T> {}

static REQUEST: Held<u8> = Held(Cell::new(None));
static KEY: Held<u8> = Held(Cell::new(None));
/// Of one element.
static DERIVATION: Held<Derivation> = Held(Cell::new(None));

impl<T> Held<T> {
    /// # Safety
    ///
    /// Nothing may refer to the memory afterwards.
    unsafe fn wipe(&self) {
        if let Some(memory) = self.0.take() {
            // SAFETY: it is from `grow`, and the caller promises the rest.
            unsafe { memory.cast::<T>().write_bytes(0, memory.len()) };
        }
    }
}

/// How many pages the memory has grown by, and how many of those this derivation has taken.
static GROWN: AtomicUsize = AtomicUsize::new(0);
static TAKEN: AtomicUsize = AtomicUsize::new(0);

/// Pages that belong to nobody else, are aligned to their size, and hold zeros.
fn grow<T>(count: usize) -> Result<NonNull<[T]>, Failure> {
    let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
    let pages = bytes.ok_or(Failure::OutOfMemory)?.div_ceil(PAGE_BYTES);
    let spare = GROWN.load(Relaxed) - TAKEN.load(Relaxed);
    let (first, missing) = (memory_size::<0>() - spare, pages.saturating_sub(spare));
    if missing > 0 && memory_grow::<0>(missing) == usize::MAX {
        return Err(Failure::OutOfMemory);
    }
    GROWN.fetch_add(missing, Relaxed);
    TAKEN.fetch_add(pages, Relaxed);
    let start =
        first.checked_mul(PAGE_BYTES).map(with_exposed_provenance_mut).and_then(NonNull::new);
    Ok(NonNull::slice_from_raw_parts(start.ok_or(Failure::OutOfMemory)?, count))
}

fn with_derivation<R>(work: impl FnOnce(&Derivation) -> R) -> Option<R> {
    // SAFETY: `try_begin` wrote it, and `work` does not call `end`.
    DERIVATION.0.get().map(|derivation| work(unsafe { derivation.cast().as_ref() }))
}

#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    let Ok(request) = grow(length) else { return null_mut() };
    REQUEST.0.set(Some(request));
    request.as_ptr().cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn begin() -> u32 {
    try_begin().map_or_else(|failure| failure as u32, |()| 0)
}

fn try_begin() -> Outcome {
    let mut request =
        REQUEST.0.get().filter(|_| DERIVATION.0.get().is_none()).ok_or(Failure::Refused)?;
    // SAFETY: all four are from `grow`, and with no derivation yet nothing else refers to them.
    unsafe {
        let plan = Plan::new(request.as_ref())?;
        let (place, mut key, mut work) = (grow(1)?, grow(plan.key_bytes())?, grow(plan.lines())?);
        place.cast().write(Derivation::new(plan, request.as_mut(), key.as_mut(), work.as_mut()));
        KEY.0.set(Some(key));
        DERIVATION.0.set(Some(place));
    }
    Ok(())
}

#[unsafe(no_mangle)]
pub extern "C" fn advance(microseconds: u32) -> f64 {
    let fraction = work(microseconds);
    // SAFETY: `work` has returned, and this function keeps nothing on the stack.
    unsafe { crate::wipe_stack() };
    fraction
}

#[inline(never)]
fn work(microseconds: u32) -> f64 {
    let fraction = with_derivation(|derivation| {
        derivation.advance(&mut Budget::new(microseconds));
        derivation.fraction()
    });
    fraction.unwrap_or(1.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn key() -> *const u8 {
    let has_key = with_derivation(|derivation| derivation.has_key()) == Some(true);
    KEY.0.get().filter(|_| has_key).map_or(null_mut(), |key| key.as_ptr().cast())
}

#[unsafe(no_mangle)]
pub extern "C" fn abandon() {
    with_derivation(|derivation| derivation.abandon());
}

#[unsafe(no_mangle)]
pub extern "C" fn end() {
    wipe();
    // SAFETY: `wipe` has returned, and this function keeps nothing on the stack.
    unsafe { crate::wipe_stack() };
}

#[inline(never)]
fn wipe() {
    with_derivation(|derivation| derivation.wipe_now());
    // SAFETY: only the derivation refers to the other two, and it goes first.
    unsafe {
        DERIVATION.wipe();
        REQUEST.wipe();
        KEY.wipe();
    }
    TAKEN.store(0, Relaxed);
}
