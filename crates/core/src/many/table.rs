//! What a call says about its messages.
//!
//! The frame's associated data is the request: a table, and then the bytes to which its entries
//! point. The frame's data is the room for the results.

use crate::abi::table::{ENTRY_BYTES, LANE_BYTES};
use crate::arx::Direction;
use bytemuck::{Pod, Zeroable, pod_read_unaligned};

pub const NONCE_BYTES: usize = 24;
pub const TAG_BYTES: usize = 16;

/// `output_at` counts from the start of the results, and the others from that of the request.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub nonce_at: u32,
    /// The plaintext, or the ciphertext and behind it the tag.
    pub input_at: u32,
    /// Without the tag.
    pub length: u32,
    pub aad_at: u32,
    pub aad_length: u32,
    /// The nonce, the ciphertext and the tag, or the plaintext.
    pub output_at: u32,
}

/// An entry whose ranges have been checked.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    pub nonce: &'a [u8; NONCE_BYTES],
    pub input: &'a [u8],
    pub aad: &'a [u8],
    /// The claimed tag, when opening.
    pub tag: &'a [u8; TAG_BYTES],
    /// Where among the results the transformed input goes.
    pub data_at: usize,
}

impl Message<'_> {
    /// What a lane works on when there is no message for it.
    pub const NONE: Self = Self { nonce: &[0; _], input: &[], aad: &[], tag: &[0; _], data_at: 0 };
}

pub struct Table<'a> {
    entries: &'a [[u8; ENTRY_BYTES as usize]],
    request: &'a [u8],
    direction: Direction,
    /// The bytes that there are for results.
    room: usize,
}

impl<'a> Table<'a> {
    #[inline(always)]
    pub fn new(request: &'a [u8], count: u32, direction: Direction, room: usize) -> Option<Self> {
        let entries = request.as_chunks().0.get(..count as usize)?;
        Some(Self { entries, request, direction, room })
    }

    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.entries.iter().map(|bytes| pod_read_unaligned(bytes))
    }

    #[inline(always)]
    pub fn message(&self, entry: Entry) -> Option<Message<'a>> {
        if entry.length > LANE_BYTES || entry.aad_length > LANE_BYTES {
            return None;
        }
        let from = |at: u32| self.request.get(at as usize..);
        let (input, rest) = from(entry.input_at)?.split_at_checked(entry.length as usize)?;
        let (tag, before, after) = match self.direction {
            Direction::Encrypt => (Message::NONE.tag, NONCE_BYTES, TAG_BYTES),
            Direction::Decrypt => (rest.first_chunk()?, 0, 0),
        };
        self.room
            .checked_sub(entry.output_at as usize)?
            .checked_sub(before + input.len() + after)?;
        Some(Message {
            nonce: from(entry.nonce_at)?.first_chunk()?,
            input,
            aad: from(entry.aad_at)?.get(..entry.aad_length as usize)?,
            tag,
            data_at: entry.output_at as usize + before,
        })
    }
}
