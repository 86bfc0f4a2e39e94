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
