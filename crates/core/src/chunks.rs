//! Many chunks of one AEAD in one call, as formats for long files lay them out.
//!
//! Each chunk is followed by its tag, and the last may be short. Its nonce is the frame's, XORed
//! with its number. `src/engine/chunks.ts` does the same for the other engines.

use crate::frame::{Failure, Frame, STATE_BYTES, WINDOW_BYTES, step};
use crate::memory::{Data, Input};

const TAG_BYTES: usize = 16;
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
    let first = u64::from(header.counter[0]) | u64::from(header.counter[1]) << 32;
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

#[cfg(all(test, feature = "chacha"))]
mod tests {
    use super::*;
    use crate::cpu::Cpu;
    use crate::frame::Header;
    use crate::testing::{call, seeded_bytes};
    use bytemuck::Zeroable;
    use step::*;

    const SEAL: u32 = START | ENCRYPT | FINISH;
    const OPEN: u32 = START | AUTHENTICATE | VERIFY | XOR;
    const LAYOUT: Layout = Layout { chunk_length: 100, counter_end: 11 };
    /// The numbers carry past 32 bits.
    const FIRST: u32 = u32::MAX - 1;

    fn header(steps: u32) -> Header {
        Header { family: 1, algorithm: 1, steps, option: 20, ..Header::default() }
    }

    /// Returns the number of chunks that succeeded, the status and the output.
    fn run_chunks(steps: u32, input: &[u8], output_length: usize) -> (u32, u32, Vec<u8>) {
        let mut frame = Box::new(Frame::zeroed());
        frame.header = Header { key_length: 32, ..header(KEY | KEEP) };
        frame.key[..32].copy_from_slice(&seeded_bytes(1, 32));
        crate::run(&mut frame, None);
        frame.header = Header { nonce_length: 12, counter: [FIRST, 0], ..header(steps) };
        frame.nonce[..12].copy_from_slice(&seeded_bytes(2, 12));

        let mut output = vec![7; output_length];
        let done = run(&mut frame, LAYOUT, Input::new(input), Data::in_place(&mut output));
        assert!(frame.state.iter().all(|&word| word == 0));
        assert!(frame.window[TAG_BYTES..].iter().all(|&byte| byte == 0));
        (done, frame.header.status, output)
    }

    fn seal_one_by_one(plaintext: &[u8]) -> Vec<u8> {
        let mut sealed = Vec::new();
        for i in 0..plaintext.len().div_ceil(100).max(1) {
            let mut nonce = seeded_bytes(2, 12);
            let number = (u64::from(FIRST) + i as u64).to_be_bytes();
            nonce[3..11].iter_mut().zip(number).for_each(|(byte, mask)| *byte ^= mask);
            let mut data = plaintext[100 * i..plaintext.len().min(100 * i + 100)].to_vec();
            let mut tag = [0; TAG_BYTES];
            let arguments = [&seeded_bytes(1, 32)[..], &nonce, &[]];
            assert_eq!(call(Cpu::detect(0), header(KEY | SEAL), arguments, &mut data, &mut tag), 0);
            sealed.extend(data.into_iter().chain(tag));
        }
        sealed
    }

    #[test]
    fn chunks_are_messages_under_counted_nonces() {
        for (length, count) in [(0, 1), (1, 1), (100, 1), (101, 2), (399, 4), (400, 4)] {
            let plaintext = seeded_bytes(3, length);
            let sealed = seal_one_by_one(&plaintext);
            assert_eq!(run_chunks(SEAL, &plaintext, sealed.len()), (count, 0, sealed.clone()));
            assert_eq!(run_chunks(OPEN, &sealed, length), (count, 0, plaintext));
        }
    }

    #[test]
    fn the_output_is_zero_from_the_first_bad_chunk() {
        let plaintext = seeded_bytes(3, 350);
        let sealed = seal_one_by_one(&plaintext);
        let forged = Failure::Forged as u32;
        for bad in 0..4 {
            let mut altered = sealed.clone();
            altered[116 * bad] ^= 1;
            let mut expected = plaintext.clone();
            expected[100 * bad..].fill(0);
            assert_eq!(run_chunks(OPEN, &altered, 350), (bad as u32, forged, expected));
        }
        // The last chunk is shorter than a tag.
        assert_eq!(run_chunks(OPEN, &sealed[..131], 100), (1, forged, plaintext[..100].to_vec()));
    }
}
