//! The memory of one background call: a frame, and copies of the data that is not used in place.

use crate::arguments::{self, Region};
use alloc::alloc::{Layout, alloc_zeroed, dealloc};
use core::ptr::null_mut;
use fleetcipher_core::chunks;
use fleetcipher_core::frame::{Failure, Frame, WINDOW_BYTES};
use fleetcipher_core::memory::Data;
use fleetcipher_core::scrub::copy;

const CACHE_LINE: usize = 64;
const WINDOW_AT: usize = size_of::<Frame>() - WINDOW_BYTES;
const COPIES_AT: usize = size_of::<Frame>().next_multiple_of(CACHE_LINE);
/// Blocks grow in steps, so that calls of similar lengths can reuse them.
const GROWTH: usize = 64 * 1024;

const NOWHERE: Region = Region { start: null_mut(), len: 0 };

/// One side of the data, as JavaScript passed it.
#[derive(Clone, Copy)]
pub struct Side {
    pub region: Region,
    /// Whether the job may keep the pointer.
    pub is_in_place: bool,
}

pub struct Job {
    /// The frame, and from `COPIES_AT` the copies. It is zero while no call is loaded.
    block: Region,
    call: Option<Call>,
}

struct Call {
    input: Region,
    output: Region,
    is_output_copied: bool,
    chunks: Option<chunks::Layout>,
    /// How much of the frame, and of the room for copies, may be other than zero.
    frame_used: usize,
    copies_used: usize,
    /// Once the call has run: how many of its messages succeeded.
    succeeded: Option<u32>,
}

impl Job {
    pub const fn new() -> Self {
        Self { block: NOWHERE, call: None }
    }

    /// Takes in a call, and returns whether there was memory for it.
    ///
    /// # Safety
    ///
    /// `frame` must be a frame, and both sides valid. A side that is in place must stay so until
    /// `clear`.
    pub unsafe fn load(
        &mut self,
        frame: *const Frame,
        [input, output]: [Side; 2],
        chunks: Option<chunks::Layout>,
    ) -> bool {
        self.clear(usize::MAX);
        // SAFETY: the caller's promise.
        let header = unsafe { (*frame).header };
        let window_used = [header.data_length, header.tag_length, header.aad_length]
            .into_iter()
            .fold(0usize, |sum, length| sum.saturating_add(length as usize));
        let frame_used = WINDOW_AT + window_used.min(WINDOW_BYTES);

        // One message is transformed where its copy lies. Chunks move, to make room for tags.
        let copied = |side: Side| if side.is_in_place { 0 } else { side.region.len };
        let output_at = chunks.map_or(0, |_| copied(input).next_multiple_of(CACHE_LINE));
        let copies_used = copied(input).max(output_at + copied(output));
        if !self.reserve(COPIES_AT + copies_used) {
            return false;
        }
        let place = |side: Side, at: usize| match side.is_in_place {
            true => side.region,
            false => Region { start: self.block.start.wrapping_add(COPIES_AT + at), ..side.region },
        };
        let call = Call {
            input: place(input, 0),
            output: place(output, output_at),
            is_output_copied: !output.is_in_place,
            chunks,
            frame_used,
            copies_used,
            succeeded: None,
        };
        // SAFETY: the block has room for both, and JavaScript has no pointer into it.
        unsafe {
            copy(frame.cast(), self.block.start, frame_used);
            copy(input.region.start, call.input.start, copied(input));
        }
        self.call = Some(call);
        true
    }

    pub fn is_ready(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.succeeded.is_none())
    }

    /// Performs the call. This is all that happens on a thread of the pool, which then scrubs.
    pub fn run(&mut self) {
        let Some(call) = &mut self.call else { return };
        let (input, output) = (call.input, call.output);
        // SAFETY: while there is a call the block begins with a frame, which only this job can
        // reach, and each side is a copy behind it or is in place under the promise to `load`.
        let frame = unsafe { &mut *self.block.start.cast::<Frame>() };
        frame.header.status = Failure::Refused as u32;
        call.succeeded = Some(match call.chunks {
            Some(_) if input.overlaps(output) => 0,
            Some(layout) => {
                // SAFETY: as above.
                let [input, output] = [input, output]
                    .map(|side| unsafe { Data::from_raw(side.start, side.start, side.len) });
                chunks::run(frame, layout, input.input(), output)
            }
            None => {
                // SAFETY: as above.
                let data = unsafe { arguments::data(frame.header.steps, input, output) };
                if data.is_some() {
                    fleetcipher_core::run(frame, data);
                }
                u32::from(frame.header.status == 0)
            }
        });
    }

    /// Hands out the frame and, unless the call failed outright, the output. Returns how many
    /// messages succeeded, or nothing if the call has not run or `output` is too short.
    ///
    /// # Safety
    ///
    /// `frame` must be a frame, and `output` valid.
    pub unsafe fn unload(&self, frame: *mut Frame, output: Region) -> Option<u32> {
        let call = self.call.as_ref().filter(|call| call.output.len <= output.len)?;
        let succeeded = call.succeeded?;
        // SAFETY: the block begins with a frame, both ranges hold the bytes that are copied, and
        // JavaScript has no pointer into the block.
        unsafe {
            let header = (*self.block.start.cast::<Frame>()).header;
            let through_tag = WINDOW_AT.saturating_add(header.tag_length as usize);
            copy(self.block.start, frame.cast(), through_tag.min(call.frame_used));
            if succeeded > 0 && call.is_output_copied && arguments::writes(header.steps) {
                copy(call.output.start, output.start, call.output.len);
            }
        }
        Some(succeeded)
    }

    /// Wipes what the call left, and frees the block if its copies can exceed `kept_bytes`.
    pub fn clear(&mut self, kept_bytes: usize) {
        let call = self.call.take();
        if self.block.len.saturating_sub(COPIES_AT) >= kept_bytes {
            self.free();
        } else if let Some(call) = call {
            // SAFETY: `load` made the block long enough for both.
            unsafe {
                self.block.start.write_bytes(0, call.frame_used);
                self.block.start.add(COPIES_AT).write_bytes(0, call.copies_used);
            }
        }
    }

    fn reserve(&mut self, len: usize) -> bool {
        if self.block.len < len {
            self.free();
            let len = len.next_multiple_of(GROWTH);
            let Ok(layout) = Layout::from_size_align(len, CACHE_LINE) else { return false };
            // SAFETY: the layout has room for a frame, so it is not empty.
            let start = unsafe { alloc_zeroed(layout) };
            self.block = if start.is_null() { NOWHERE } else { Region { start, len } };
        }
        self.block.len >= len
    }

    /// The allocator wipes what it frees.
    fn free(&mut self) {
        let Region { start, len } = core::mem::replace(&mut self.block, NOWHERE);
        if len > 0 {
            // SAFETY: `reserve` allocated the block with this layout.
            unsafe { dealloc(start, Layout::from_size_align_unchecked(len, CACHE_LINE)) };
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.free();
    }
}
