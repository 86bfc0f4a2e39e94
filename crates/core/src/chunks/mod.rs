//! Many chunks of one AEAD in one call, as formats for long files lay them out.
//!
//! Each chunk is followed by its tag, and the last may be short. Its nonce is the frame's, XORed
//! with its number. `src/engine/chunks.ts` does the same for the other engines.

#[cfg(all(test, feature = "chacha"))]
mod tests;

use crate::frame::{Failure, Frame, STATE_BYTES, WINDOW_BYTES, step};
use crate::memory::{Data, Input};

pub const TAG_BYTES: usize = 16;
type Tag = [u8; TAG_BYTES];

/// Each chunk's call wipes the state, so the expanded key waits at this end of the window.
const KEY_AT: usize = WINDOW_BYTES - STATE_BYTES;

#[derive(Clone, Copy)]
pub struct Layout {
    /// The bytes of plaintext in each chunk but the last.
    pub chunk_length: u32,
    /// The number is the 8 big-endian bytes of the nonce before this index.
    pub counter_end: u32,
}

/// Seals `input` into `output`, or opens it if the frame's steps include `VERIFY`. The state must
/// be an expanded key, and the header's counter is the number of the first chunk.
///
/// Returns how many chunks succeeded. If one did not, the status says why, and the output is zero
/// from that chunk on. No content of the frame can make this panic or touch other memory.
pub fn run(frame: &mut Frame, layout: Layout, mut input: Input, mut output: Data) -> u32 {
    let (header, nonce) = (frame.header, frame.nonce);
    let first = header.counter();
    frame.window[KEY_AT..].copy_from_slice(bytemuck::bytes_of(&frame.state));
    frame.header.counter = [0; 2];
    frame.header.steps &= !(step::KEY | step::KEEP);
    (frame.header.data_length, frame.header.aad_length) = (0, 0);
    frame.header.tag_length = TAG_BYTES as u32;

    let mut done = 0u32;
    loop {
        bytemuck::bytes_of_mut(&mut frame.state).copy_from_slice(&frame.window[KEY_AT..]);
        frame.nonce = nonce;
        let number = first.wrapping_add(done.into());
        let Some(written) = chunk(frame, layout, number, &mut input, output.reborrow()) else {
            wipe(output);
            break;
        };
        output.take_up_to(written);
        done = done.wrapping_add(1);
        if input.is_empty() {
            break;
        }
    }
    frame.window[KEY_AT..].fill(0);
    (frame.key, frame.nonce, frame.state) = ([0; 64], [0; 64], [0; STATE_BYTES / 8]);
    done
}

/// Takes one chunk from `input`. Returns the bytes that it wrote, or leaves a failure as the status.
fn chunk(
    frame: &mut Frame,
    layout: Layout,
    number: u64,
    input: &mut Input,
    mut output: Data,
) -> Option<usize> {
    frame.header.status = Failure::Refused as u32;
    let length = Some(layout.chunk_length as usize).filter(|&length| length > 0)?;
    let counter = frame.nonce.get_mut(..layout.counter_end as usize)?.last_chunk_mut::<8>()?;
    *counter = (u64::from_be_bytes(*counter) ^ number).to_be_bytes();

    if frame.header.steps & step::VERIFY == 0 {
        let plaintext = input.take_up_to(length);
        let data = output.take(plaintext.len())?.reading(plaintext)?;
        let mut tag = output.take(TAG_BYTES)?;
        crate::run(frame, Some(data));
        tag.write::<Tag>(0, *frame.window.first_chunk()?);
        (frame.header.status == 0).then_some(plaintext.len() + TAG_BYTES)
    } else {
        let mut sealed = input.take_up_to(length.saturating_add(TAG_BYTES));
        let Some(length) = sealed.len().checked_sub(TAG_BYTES) else {
            frame.header.status = Failure::Forged as u32;
            return None;
        };
        let data = output.take(length)?.reading(sealed.take(length)?)?;
        *frame.window.first_chunk_mut()? = sealed.read::<Tag>(0);
        crate::run(frame, Some(data));
        (frame.header.status == 0).then_some(length)
    }
}

fn wipe(mut data: Data) {
    while !data.is_empty() {
        data.take_up_to(1024).write_truncated([0u8; 1024]);
    }
}
