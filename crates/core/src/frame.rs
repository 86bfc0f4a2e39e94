//! The frame: the block of memory through which JavaScript calls an engine.
//!
//! [`crate::abi`] tells JavaScript this layout. Nothing in a frame is trusted.

pub use crate::abi::step;
use crate::cpu::Cpu;
use crate::memory::Data;
use bytemuck::{Pod, Zeroable};

/// Room for the largest state of any algorithm.
pub const STATE_BYTES: usize = 3904;
/// Room for a 64 KiB chunk with its tag and some associated data.
pub const WINDOW_BYTES: usize = 65 * 1024;

/// Why a call did not succeed. The value is the status that the caller reads; success is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The tag did not match.
    Forged = 1,
    /// The frame does not describe a valid call.
    Refused = 2,
    /// Memory that the call needs could not be had.
    OutOfMemory = 3,
}

pub type Outcome = Result<(), Failure>;

/// The numbers of a call. The window holds the data and the tag, in either order, and behind
/// them the associated data.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub family: u32,
    pub algorithm: u32,
    pub steps: u32,
    /// The highest [`crate::cpu::Level`] that may be used. From bit 8 up, [`crate::cpu::feature`]
    /// bits to leave unused, by which checks reach the kernels that other processors choose.
    pub level: u32,
    pub key_length: u32,
    pub nonce_length: u32,
    pub option: u32,
    pub counter: [u32; 2],
    pub data_length: u32,
    pub tag_length: u32,
    pub aad_length: u32,
    /// Not zero if the tag comes before the data.
    pub tag_first: u32,
    pub padding: u32,
    /// Out: the bytes of state that `KEEP` left.
    pub state_length: u32,
    /// Out: 0 or a [`Failure`].
    pub status: u32,
}

impl Header {
    #[inline(always)]
    pub fn counter(&self) -> u64 {
        u64::from(self.counter[0]) | u64::from(self.counter[1]) << 32
    }

    pub fn set_counter(&mut self, counter: u64) {
        self.counter = [counter as u32, (counter >> 32) as u32];
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    pub header: Header,
    pub key: [u8; 64],
    pub nonce: [u8; 64],
    pub state: [u64; STATE_BYTES / 8],
    pub window: [u8; WINDOW_BYTES],
}

/// What the addon's thread pool is asked to do. The state follows it, and is updated there.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct JobRequest {
    /// One step over the data and `KEEP`, with `SEEK` if threads may share it. Or else the steps
    /// of [`crate::chunks`].
    pub header: Header,
    pub nonce: [u8; 64],
    /// The most threads that the whole process should have at work.
    pub threads: u32,
    /// Not zero if each part of the input is to be wiped once it has been read.
    pub wipes_input: u32,
    /// A [`crate::chunks::Layout`], or zeros for one pass.
    pub chunk_length: u32,
    pub counter_end: u32,
    /// Set at any time, to have no more parts begun.
    pub is_cancelled: u32,
    /// Out: the index of the first chunk that failed, or `u32::MAX`.
    pub first_forged: u32,
}

/// What the `KEY` and `START` steps read.
pub struct Params<'a> {
    pub key: &'a [u8],
    pub nonce: &'a [u8],
    /// The number of the first block.
    pub counter: u64,
    /// A number whose meaning the algorithm gives, such as its rounds.
    pub option: u32,
    /// The bytes of data and associated data, when this call holds the whole message. A key
    /// schedule may then leave out what so short a message will not use.
    pub whole_length: Option<usize>,
}

/// A frame whose lengths have been checked.
pub struct Call<'a> {
    pub family: u32,
    pub algorithm: u32,
    pub steps: u32,
    pub cpu: Cpu,
    pub params: Params<'a>,
    pub state: &'a mut [u64; STATE_BYTES / 8],
    pub aad: &'a [u8],
    pub data: Data<'a>,
    pub tag: &'a mut [u8],
    pub state_length: &'a mut u32,
}

impl Frame {
    /// Has `family` perform this frame's call, then stores the status and wipes the arguments.
    #[inline(always)]
    pub(crate) fn serve(
        &mut self,
        external: Option<Data>,
        family: impl FnOnce(&mut Call) -> Outcome,
    ) {
        let outcome = match self.parse(external) {
            Some(mut call) => family(&mut call),
            None => Err(Failure::Refused),
        };
        self.header.status = outcome.map_or_else(|failure| failure as u32, |()| 0);
        // The nonce can be a secret too, when it is the chaining value of a MAC.
        (self.key, self.nonce) = ([0; 64], [0; 64]);
    }

    #[inline(always)]
    fn parse<'a>(&'a mut self, external: Option<Data<'a>>) -> Option<Call<'a>> {
        let header = self.header;
        let data_length = header.data_length as usize;
        let tag_length = header.tag_length as usize;
        let (data, tag, rest);
        if header.tag_first == 0 {
            (data, tag, rest) = split_twice(&mut self.window, data_length, tag_length)?;
        } else {
            (tag, data, rest) = split_twice(&mut self.window, tag_length, data_length)?;
        }
        let aad = rest.get(..header.aad_length as usize)?;
        let data = external.unwrap_or(Data::in_place(data));
        let is_whole = header.steps & step::KEEP == 0;
        Some(Call {
            family: header.family,
            algorithm: header.algorithm,
            steps: header.steps,
            cpu: Cpu::detect(header.level),
            params: Params {
                key: self.key.get(..header.key_length as usize)?,
                nonce: self.nonce.get(..header.nonce_length as usize)?,
                counter: header.counter(),
                option: header.option,
                whole_length: is_whole.then_some(data.len().saturating_add(aad.len())),
            },
            state: &mut self.state,
            aad,
            data,
            tag,
            state_length: &mut self.header.state_length,
        })
    }
}

fn split_twice(bytes: &mut [u8], a: usize, b: usize) -> Option<(&mut [u8], &mut [u8], &mut [u8])> {
    let (first, rest) = bytes.split_at_mut_checked(a)?;
    let (second, rest) = rest.split_at_mut_checked(b)?;
    Some((first, second, rest))
}
