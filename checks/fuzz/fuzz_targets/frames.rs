//! No frame and no state makes the core panic, run long, go outside its data or keep a key.
//!
//! Random headers are nearly all refused at once, so this starts from a valid call and spoils it.

#![no_main]

use bytemuck::Zeroable;
use fleetcipher_cases::{ALGORITHMS, Algorithm, Choices, Filler, MAX_DATA_BYTES, Message, Target};
use fleetcipher_core::frame::{Failure, Frame, Header, STATE_BYTES, WINDOW_BYTES, step};
use fleetcipher_core::memory::Data;
use std::sync::LazyLock;

static FILLER: LazyLock<Filler> = LazyLock::new(Filler::default);
static CONTROL: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("FUZZ_CONTROL").ok());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::dictated(input);
    let mut frame = Box::new(Frame::zeroed());
    let algorithm = &ALGORITHMS[choices.below(ALGORITHMS.len())];
    let message = Message::draw(algorithm, 0, &FILLER, choices);
    describe(&mut frame, &message, step::KEY | step::START | step::KEEP, choices);
    run(&mut frame, choices);
    let state_length = (frame.header.state_length as usize).clamp(4, STATE_BYTES);

    for _ in 0..=choices.below(3) {
        spoil_state(&mut frame, state_length, choices);
        let steps = draw_steps(algorithm, choices);
        describe(&mut frame, &message, steps, choices);
        if steps & step::JOIN != 0 {
            let Frame { header, state, window, .. } = &mut *frame;
            (header.data_length, header.tag_length, header.aad_length) =
                (0, 0, state_length as u32);
            window[..STATE_BYTES].copy_from_slice(bytemuck::bytes_of(state));
        }
        let words: &mut [u32; 16] = bytemuck::cast_mut(&mut frame.header);
        for _ in 0..choices.below(3) {
            words[choices.below(16)] = draw_number(choices);
        }
        run(&mut frame, choices);
    }
});

fn draw_number(choices: &mut Choices) -> u32 {
    let edges = [0, 16, 64, 128, 256, 512, WINDOW_BYTES as u32, 1 << 31];
    match choices.below(3) {
        0 => choices.below(70) as u32,
        1 => choices.pick(&edges).wrapping_add(choices.below(5) as u32).wrapping_sub(2),
        _ => (choices.below(1 << 16) << 16 | choices.below(1 << 16)) as u32,
    }
}

fn draw_steps(algorithm: &Algorithm, choices: &mut Choices) -> u32 {
    let any = choices.below(2 * step::JOIN as usize) as u32;
    // Without `KEY` and `START`, the spoiled state is used as it is.
    let continued = !(step::KEY | step::START);
    let (message, part) = (algorithm.seal & continued, any & (step::SEEK | step::JOIN));
    choices.pick(&[any, any & continued, any & !step::KEY, message, message | part, part])
}

fn describe(frame: &mut Frame, message: &Message, steps: u32, choices: &mut Choices) {
    frame.header = Header {
        level: choices.pick(&Target::ALL).level(),
        data_length: Message::draw_length(choices) as u32,
        aad_length: message.aad.len() as u32,
        ..message.header(steps)
    };
    frame.key[..message.key.len()].copy_from_slice(message.key);
    frame.nonce = message.nonce;
    frame.window[..MAX_DATA_BYTES].copy_from_slice(FILLER.take(choices, MAX_DATA_BYTES));
}

fn spoil_state(frame: &mut Frame, length: usize, choices: &mut Choices) {
    if choices.below(2) == 0 {
        bytemuck::bytes_of_mut(&mut frame.state).copy_from_slice(FILLER.take(choices, STATE_BYTES));
    }
    let words: &mut [u32] = bytemuck::cast_slice_mut(&mut frame.state);
    for _ in 0..choices.below(8) {
        words[choices.below(length / 4)] = draw_number(choices);
    }
}

fn run(frame: &mut Frame, choices: &mut Choices) {
    let length = (frame.header.data_length as usize).min(MAX_DATA_BYTES);
    // Each is a block of its own, so the sanitizer sees a read or a write past either end.
    let (mut input, mut output) = (vec![0xa5; length], vec![0x5a; length]);
    let excess = usize::from(length > 0 && CONTROL.as_deref() == Some("overflow"));
    let external = match choices.below(3) {
        0 => None,
        1 => Some(Data::in_place(&mut input)),
        // SAFETY: both hold `length` bytes and are not used meanwhile. The control is a fault.
        _ => Some(unsafe { Data::from_raw(input.as_ptr(), output.as_mut_ptr(), length + excess) }),
    };
    if CONTROL.as_deref() == Some("1") {
        // This control trusts a number in the state to be an index.
        let index = frame.state[0] as u32;
        assert!(index != u32::MAX - 1, "index {index} is out of range");
    }
    fleetcipher_core::run(frame, external);

    assert!(frame.header.status <= Failure::OutOfMemory as u32);
    assert!(frame.key == [0; 64] && frame.nonce == [0; 64], "the key was left in the frame");
}
