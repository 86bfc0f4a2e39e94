//! A batch of short messages gives the same on every instruction set, and no table makes the core
//! panic or write outside the room for its results.

#![no_main]

use bytemuck::Zeroable;
use fleetcipher_cases::{Batch, Choices, Filler, Target};
use fleetcipher_core::frame::{Failure, Frame, step};
use fleetcipher_core::memory::Data;
use std::sync::LazyLock;

static FILLER: LazyLock<Filler> = LazyLock::new(Filler::default);
static IS_CONTROL: LazyLock<bool> = LazyLock::new(|| std::env::var_os("FUZZ_CONTROL").is_some());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (spoiling, drawing) = input.split_at(input.len().min(48));
    let batch = Batch::draw(&FILLER, &mut Choices::dictated(drawing));
    let choices = &mut Choices::dictated(spoiling);
    let target = choices.pick(&Target::ALL);
    let digest = |target| batch.digest(&fleetcipher_core::run, target);
    assert!(digest(target) == digest(Target::PORTABLE), "{} differs on {batch}", target.name);

    let mut frame = Box::new(Frame::zeroed());
    batch.describe(&mut frame, target, None);
    spoil(&mut frame, choices);
    let (room, before) = (frame.header.data_length as usize, frame.window);
    engine(&mut frame, None);
    assert!(frame.header.status <= Failure::Refused as u32);
    assert!(frame.key == [0; 64], "the key was left in the frame");
    assert!(frame.window[room..] == before[room..], "a write is out of range");
});

fn spoil(frame: &mut Frame, choices: &mut Choices) {
    let Frame { header, window, .. } = frame;
    let table = window[header.data_length as usize..].as_chunks_mut().0;
    for _ in 0..=choices.below(3) {
        let word = &mut table[choices.below(6 * header.option as usize)];
        let near =
            choices.pick(&[u32::from_le_bytes(*word), 0, header.data_length, header.aad_length]);
        *word = near.wrapping_add(choices.below(100) as u32).wrapping_sub(50).to_le_bytes();
    }
    header.steps = step::KEY | step::START | choices.pick(&[step::ENCRYPT, step::DECRYPT]);
    header.option = choices.pick(&[header.option, header.option, header.option + 1, u32::MAX]);
}

/// The control writes one byte past the room before it refuses an entry.
fn engine(frame: &mut Frame, data: Option<Data>) {
    fleetcipher_core::run(frame, data);
    if *IS_CONTROL && frame.header.status == Failure::Refused as u32 {
        frame.window[frame.header.data_length as usize] ^= 1;
    }
}
