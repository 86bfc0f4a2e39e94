//! One job of the pool, in parts that its threads claim one by one.
//!
//! All its memory is JavaScript's: a [`Request`] with a state behind it, an input and an output.
//! The engine passes only shared memory, or buffers that no other code has seen, so none can be
//! detached or shrunk while the job runs.

use crate::arguments::{self, Region};
use crate::heap::try_zeros;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr::copy_nonoverlapping;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use fleetcipher_core::chunks::{self, Layout};
use fleetcipher_core::frame::{Failure, Frame, Header, JobRequest as Request, STATE_BYTES, step};
use fleetcipher_core::memory::Data;

/// Long enough that claiming a part, and joining its sum, cost under a fiftieth of its work.
pub const PART_BYTES: usize = 256 * 1024;

enum Kind {
    /// Each part goes on from the state that the last one left.
    Serial,
    /// Each part seeks to its place from a copy of the state. Unless the pass only applies the
    /// keystream, their states are kept here until the sums in them are joined.
    Split(Vec<Cell<u8>>),
    /// Each part is this many chunks.
    Chunks(Layout, usize),
}

pub struct Job {
    /// These three are what `shared` held at the start. Its nonce may be a secret, and a job moves
    /// through stack that nothing scrubs, so that stays where it is.
    header: Header,
    threads: u32,
    wipes_input: bool,
    /// JavaScript may set `is_cancelled` here at any time, and reads the results at the end.
    shared: *mut Request,
    state: Region,
    input: Region,
    output: Region,
    kind: Kind,
    /// The bytes of input and of output in each part but the last.
    strides: [usize; 2],
}

impl Job {
    /// # Safety
    ///
    /// All three regions must stay valid for as long as the job is used.
    pub unsafe fn new(record: Region, input: Region, output: Region) -> Result<Self, Failure> {
        let shared = record.start.cast::<Request>();
        let state = record.part(size_of::<Request>(), usize::MAX);
        let is_apart = !record.overlaps(input) && !record.overlaps(output);
        if !(is_apart && shared.is_aligned() && (1..=STATE_BYTES).contains(&state.len)) {
            return Err(Failure::Refused);
        }
        // SAFETY: the record is aligned and holds more than a request, for which any bytes will do.
        let (header, threads, wipes_input, layout) = unsafe {
            let Request { header, threads, wipes_input, chunk_length, counter_end, .. } = *shared;
            (header, threads, wipes_input != 0, Layout { chunk_length, counter_end })
        };
        let (kind, strides) = Self::divide(header.steps, layout, input.len, state.len)?;
        let is_good = match kind {
            Kind::Chunks(..) => !input.overlaps(output),
            // SAFETY: the regions are valid, and the result is not used.
            _ => unsafe { arguments::data(header.steps, input, output) }.is_some(),
        };
        let job =
            Self { header, threads, wipes_input, shared, state, input, output, kind, strides };
        job.status().store(0, Relaxed);
        job.first_forged().store(u32::MAX, Relaxed);
        is_good.then_some(job).ok_or(Failure::Refused)
    }

    fn divide(
        steps: u32,
        layout: Layout,
        len: usize,
        state: usize,
    ) -> Result<(Kind, [usize; 2]), Failure> {
        if layout.chunk_length > 0 {
            let plain = layout.chunk_length as usize;
            let sealed = plain.checked_add(chunks::TAG_BYTES).ok_or(Failure::Refused)?;
            let count = (PART_BYTES / plain).max(1);
            let sides = if steps & step::VERIFY == 0 { [plain, sealed] } else { [sealed, plain] };
            return Ok((Kind::Chunks(layout, count), sides.map(|bytes| count * bytes)));
        }
        let kind = match (steps & step::SEEK, steps & step::XOR) {
            (0, _) => Kind::Serial,
            (_, 0) => Kind::Split(try_zeros(len.div_ceil(PART_BYTES).max(1) * state)?),
            _ => Kind::Split(Vec::new()),
        };
        Ok((kind, [PART_BYTES; 2]))
    }

    pub fn parts(&self) -> usize {
        self.input.len.div_ceil(self.strides[0]).max(1)
    }

    /// The input, if it is of one pass and `source` can be copied there and read in its place.
    pub fn input_for(&self, source: Region) -> Option<Region> {
        let is_apart = !source.overlaps(self.input) && !source.overlaps(self.output);
        let is_pass = !matches!(self.kind, Kind::Chunks(..));
        (is_pass && is_apart && source.len == self.input.len).then_some(self.input)
    }

    pub fn is_serial(&self) -> bool {
        matches!(self.kind, Kind::Serial)
    }

    /// The most threads that the whole process should have at work.
    pub fn threads(&self) -> u32 {
        self.threads
    }

    /// Whether no more parts should be begun.
    pub fn is_stopped(&self) -> bool {
        // SAFETY: the request is aligned, and stays valid.
        let is_cancelled = unsafe { AtomicU32::from_ptr(&raw mut (*self.shared).is_cancelled) };
        is_cancelled.load(Relaxed) != 0 || self.status().load(Relaxed) != 0
    }

    pub fn fail(&self, failure: Failure) {
        self.status().store(failure as u32, Relaxed);
    }

    fn status(&self) -> &AtomicU32 {
        // SAFETY: the request is aligned, and stays valid.
        unsafe { AtomicU32::from_ptr(&raw mut (*self.shared).header.status) }
    }

    fn first_forged(&self) -> &AtomicU32 {
        // SAFETY: as above.
        unsafe { AtomicU32::from_ptr(&raw mut (*self.shared).first_forged) }
    }

    /// Does one part in `frame`, which it leaves without secrets. The caller scrubs.
    ///
    /// # Safety
    ///
    /// No other thread may have this part, or any part of a serial job. A `source` is read in place
    /// of the input, and must be valid and have passed `input_for`.
    pub unsafe fn run_part(&self, frame: &mut Frame, index: usize, source: Option<Region>) {
        let [input, output] =
            [(source.unwrap_or(self.input), self.strides[0]), (self.output, self.strides[1])]
                .map(|(side, stride)| side.part(index.saturating_mul(stride), stride));
        // SAFETY: the parts of the data lie apart, and each has a state of its own to write to.
        unsafe {
            self.load(frame);
            match self.kind {
                Kind::Serial => self.run_pass(frame, input, output, self.state),
                Kind::Split(_) => {
                    frame.header.set_counter((index * PART_BYTES) as u64);
                    self.run_pass(frame, input, output, self.sum(index));
                }
                Kind::Chunks(layout, count) => {
                    self.run_chunks(frame, layout, index * count, [input, output]);
                }
            }
            if self.wipes_input && source.is_none() && input.len > 0 {
                input.start.write_bytes(0, input.len);
            }
        }
        self.unload(frame);
    }

    /// Adds the parts' sums to the state, in order. The caller scrubs.
    ///
    /// # Safety
    ///
    /// No thread may have a part.
    pub unsafe fn join(&self, frame: &mut Frame) {
        if self.sum(0).len == 0 || self.is_stopped() {
            return;
        }
        // SAFETY: the caller's promise. A state fits in the window.
        unsafe {
            self.load(frame);
            frame.header.steps = step::JOIN | step::KEEP;
            frame.header.aad_length = self.state.len as u32;
            for index in 0..self.parts() {
                let sum = self.sum(index);
                copy_nonoverlapping(sum.start, frame.window.as_mut_ptr(), sum.len);
                frame
                    .header
                    .set_counter(self.input.part(index * PART_BYTES, PART_BYTES).len as u64);
                fleetcipher_core::run(frame, None);
                if frame.header.status != 0 {
                    break;
                }
            }
            copy_nonoverlapping(frame.state.as_ptr().cast(), self.state.start, self.state.len);
        }
        frame.window[..self.state.len].fill(0);
        self.unload(frame);
    }

    /// Where a part of a split job leaves its state. It is empty if that is not needed.
    fn sum(&self, index: usize) -> Region {
        let Kind::Split(sums) = &self.kind else { return Region::EMPTY };
        let all = Region { start: sums.as_ptr().cast_mut().cast(), len: sums.len() };
        all.part(index * self.state.len, self.state.len)
    }

    /// # Safety
    ///
    /// No thread may be writing the state.
    unsafe fn load(&self, frame: &mut Frame) {
        frame.header = self.header;
        (frame.header.data_length, frame.header.tag_length, frame.header.aad_length) = (0, 0, 0);
        // SAFETY: the request stays valid, and `new` checked that the state fits.
        unsafe {
            frame.nonce = (*self.shared).nonce;
            copy_nonoverlapping(self.state.start, frame.state.as_mut_ptr().cast(), self.state.len);
        }
    }

    /// Passes on a failure, and wipes the state.
    fn unload(&self, frame: &mut Frame) {
        self.status().fetch_max(frame.header.status, Relaxed);
        frame.state.fill(0);
    }

    /// # Safety
    ///
    /// The regions must be this thread's alone, and `kept` no longer than a state.
    unsafe fn run_pass(&self, frame: &mut Frame, input: Region, output: Region, kept: Region) {
        // SAFETY: the caller's promise. `new` checked the data as a whole, so each part has some.
        unsafe {
            fleetcipher_core::run(frame, arguments::data(frame.header.steps, input, output));
            if kept.len > 0 {
                copy_nonoverlapping(frame.state.as_ptr().cast(), kept.start, kept.len);
            }
        }
    }

    /// `first` is the index of the part's first chunk.
    ///
    /// # Safety
    ///
    /// The regions must be this thread's alone.
    unsafe fn run_chunks(
        &self,
        frame: &mut Frame,
        layout: Layout,
        first: usize,
        sides: [Region; 2],
    ) {
        frame.header.set_counter(frame.header.counter().wrapping_add(first as u64));
        // SAFETY: the caller's promise, and `new` checked that they lie apart.
        let [input, output] = sides.map(|it| unsafe { Data::from_raw(it.start, it.start, it.len) });
        let done = chunks::run(frame, layout, input.input(), output);
        if frame.header.status != 0 {
            self.first_forged().fetch_min((first as u32).saturating_add(done), Relaxed);
        }
    }
}
