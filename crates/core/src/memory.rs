//! Views of the caller's bytes.
//!
//! Input and output may be the same memory, or memory that another thread can write, and Rust's
//! slices may be neither. These types hold raw pointers and only ever copy bytes in and out, so
//! the kernels above them need no `unsafe`.
#![allow(unsafe_code)]

use bytemuck::Pod;
use core::marker::PhantomData;
use core::ptr;

/// Bytes to read.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    start: *const u8,
    len: usize,
    borrow: PhantomData<&'a [u8]>,
}

impl<'a> Input<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { start: bytes.as_ptr(), len: bytes.len(), borrow: PhantomData }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Splits off the first `len` bytes, or all of them if there are fewer.
    #[inline(always)]
    pub fn take_up_to(&mut self, len: usize) -> Input<'a> {
        let head = Self { len: len.min(self.len), ..*self };
        self.start = self.start.wrapping_add(head.len);
        self.len -= head.len;
        head
    }

    /// Splits off the first `len` bytes, if there are that many.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Option<Input<'a>> {
        (len <= self.len).then(|| self.take_up_to(len))
    }

    /// Reads the value at `offset`. After `take` with a constant, the bounds check folds away.
    #[inline(always)]
    pub fn read<T: Pod>(&self, offset: usize) -> T {
        assert!(offset <= self.len && size_of::<T>() <= self.len - offset);
        // SAFETY: the range is inside the view, and any bytes are a valid `T`.
        unsafe { self.start.add(offset).cast::<T>().read_unaligned() }
    }

    /// Reads as much of a `T` as there is, with zeros for the rest.
    #[inline(always)]
    pub fn read_padded<T: Pod>(&self) -> T {
        let mut value = T::zeroed();
        let len = self.len.min(size_of::<T>());
        // SAFETY: both ranges hold `len` bytes, and `value` is a local.
        unsafe { ptr::copy_nonoverlapping(self.start, (&raw mut value).cast(), len) };
        value
    }

    /// Copies as many bytes as fit to `buffer`, and returns them: a slice for code that takes
    /// nothing else.
    #[inline(always)]
    pub fn copy_to<'b>(&self, buffer: &'b mut [u8]) -> &'b [u8] {
        let len = self.len.min(buffer.len());
        // SAFETY: both ranges hold `len` bytes, and nothing else can point into a `&mut`.
        unsafe { ptr::copy_nonoverlapping(self.start, buffer.as_mut_ptr(), len) };
        &buffer[..len]
    }

    /// Asks for the first `len` bytes to be brought into the cache.
    #[inline(always)]
    pub fn prefetch(&self, len: usize) {
        for offset in (0..len.min(self.len)).step_by(64) {
            crate::simd::prefetch(self.start.wrapping_add(offset));
        }
    }
}

/// Bytes to transform: an input, and an output of the same length that is either the same memory
/// or apart from it. Read a position before writing it.
pub struct Data<'a> {
    input: Input<'a>,
    output: *mut u8,
}

impl<'a> Data<'a> {
    #[inline(always)]
    pub fn in_place(bytes: &'a mut [u8]) -> Self {
        let output = bytes.as_mut_ptr();
        Self { input: Input { start: output, len: bytes.len(), borrow: PhantomData }, output }
    }

    /// # Safety
    ///
    /// For `'a`, `input` must be readable for `len` bytes and no reference may point into it. So
    /// must `output` be writable, unless the data is only ever read.
    #[inline(always)]
    pub unsafe fn from_raw(input: *const u8, output: *mut u8, len: usize) -> Self {
        Self { input: Input { start: input, len, borrow: PhantomData }, output }
    }

    /// The input and the output, as `from_raw` takes them.
    #[inline(always)]
    pub fn as_raw(&self) -> (*const u8, *mut u8) {
        (self.input.start, self.output)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.input.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.input.is_empty()
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Data<'_> {
        Data { input: self.input, output: self.output }
    }

    #[inline(always)]
    pub fn input(&self) -> Input<'a> {
        self.input
    }

    /// The same output with another input, if that has its length.
    #[inline(always)]
    pub fn reading(self, input: Input<'a>) -> Option<Data<'a>> {
        (input.len == self.len()).then_some(Data { input, output: self.output })
    }

    /// The output, to read back what has been written.
    #[inline(always)]
    pub fn written(&self) -> Input<'a> {
        Input { start: self.output, ..self.input }
    }

    /// Splits off the first `len` bytes, or all of them if there are fewer.
    #[inline(always)]
    pub fn take_up_to(&mut self, len: usize) -> Data<'a> {
        let head = Data { input: self.input.take_up_to(len), output: self.output };
        self.output = self.output.wrapping_add(head.len());
        head
    }

    /// Splits off the first `len` bytes, if there are that many.
    #[inline(always)]
    pub fn take(&mut self, len: usize) -> Option<Data<'a>> {
        (len <= self.len()).then(|| self.take_up_to(len))
    }

    /// Reads the input at `offset`.
    #[inline(always)]
    pub fn read<T: Pod>(&self, offset: usize) -> T {
        self.input.read(offset)
    }

    /// Writes the output at `offset`.
    #[inline(always)]
    pub fn write<T: Pod>(&mut self, offset: usize, value: T) {
        assert!(offset <= self.len() && size_of::<T>() <= self.len() - offset);
        // SAFETY: the range is inside the view.
        unsafe { self.output.add(offset).cast::<T>().write_unaligned(value) }
    }

    /// Writes as much of `value` as the output has room for.
    #[inline(always)]
    pub fn write_truncated<T: Pod>(&mut self, value: T) {
        let len = self.len().min(size_of::<T>());
        // SAFETY: both ranges hold `len` bytes, and `value` is a local.
        unsafe { ptr::copy_nonoverlapping((&raw const value).cast(), self.output, len) };
    }
}

/// Hides a value from the optimiser, so that it cannot turn arithmetic on it into a branch.
#[inline(always)]
pub fn opaque<T: Copy>(value: T) -> T {
    // SAFETY: `value` is a local, so the pointer is valid and aligned.
    unsafe { ptr::read_volatile(&raw const value) }
}

/// Compares two strings of one length, in time that depends on that length alone.
#[inline(always)]
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    let difference = a.iter().zip(b).fold(0, |difference, (a, b)| difference | (a ^ b));
    a.len() == b.len() && opaque(difference) == 0
}
