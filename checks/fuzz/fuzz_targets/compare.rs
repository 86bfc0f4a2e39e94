//! Every instruction set of this processor, by any route, gives what the portable path does.

#![no_main]

use fleetcipher_cases::{ALGORITHMS, Caller, Choices, Filler, Message, Route, Target};
use fleetcipher_core::frame::Frame;
use fleetcipher_core::memory::Data;
use std::sync::LazyLock;

static FILLER: LazyLock<Filler> = LazyLock::new(Filler::default);
static IS_CONTROL: LazyLock<bool> = LazyLock::new(|| std::env::var_os("FUZZ_CONTROL").is_some());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // The first bytes make the choices. The rest, if any, are the key and then the data.
    let (dictated, content) = input.split_at(input.len().min(96));
    let mut choices = Choices::dictated(dictated);
    let algorithm = &ALGORITHMS[choices.below(ALGORITHMS.len())];
    let (length, route) = (Message::draw_length(&mut choices), Route::draw(&mut choices));
    let mut message = Message::draw(algorithm, length, &FILLER, &mut choices);
    let mut data = message.data.to_vec();
    if let Some((key, start)) = content.split_at_checked(message.key.len()) {
        data.iter_mut().zip(start).for_each(|(byte, value)| *byte = *value);
        (message.key, message.data) = (key, &data);
    }

    let mut caller = Caller::new(&engine);
    let expected = caller.digest(&message, Target::PORTABLE, Route::WHOLE);
    for target in Target::ALL.into_iter().filter(Target::is_detected) {
        let digest = caller.digest(&message, target, route);
        assert!(digest == expected, "{} differs on {message}, {route:?}", target.name);
    }
});

/// The control loses the carry out of a counter's low half, on every path but the portable one.
fn engine(frame: &mut Frame, data: Option<Data>) {
    let header = &mut frame.header;
    if *IS_CONTROL && header.level != Target::PORTABLE.level() && header.counter == [0, 1] {
        header.counter = [0, 0];
    }
    fleetcipher_core::run(frame, data);
}
