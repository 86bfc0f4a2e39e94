//! Cases for the addon's pool: passes that are split and joined, serial ones, and chunks.

use crate::Check;
use crate::addon::Addon;
use crate::host::with_own_heap;
use bytemuck::Zeroable;
use core::cell::Cell;
use fleetcipher_cases::{Algorithm, Caller, Choices, Engine, Message, Route, Target};
use fleetcipher_core::abi::abilities;
use fleetcipher_core::chunks::TAG_BYTES;
use fleetcipher_core::frame::step::*;
use fleetcipher_core::frame::{Failure, Frame, Header, JobRequest};

pub const ALGORITHMS: [&str; 3] = ["chacha20poly1305-job", "gcm", "aegis128l"];

/// Two whole chunks and a short one.
const CHUNK_BYTES: usize = 100;
const PLAIN_BYTES: usize = 2 * CHUNK_BYTES + 50;

type Case = fn(&Addon, Target, &Message);

pub fn run(check: &Check, algorithm: &Algorithm) {
    for (name, case) in [("passes", passes as Case), ("chunks", chunks)] {
        check.compare(format_args!("{} ({name} on the pool)", algorithm.name), &|secret| {
            let message = Message::draw(algorithm, PLAIN_BYTES, secret, &mut Choices::seeded(0));
            let message = Message { nonce: [1; _], forged_tag: None, ..message };
            // The queue is a ring, so only a new one has the same addresses each time.
            with_own_heap(|| case(&Addon::register(), check.target, &message));
        });
    }
}

/// A message whose passes over the data are jobs. Its other steps are ordinary calls.
fn passes(addon: &Addon, target: Target, message: &Message) {
    let Algorithm { family, id, .. } = *message.algorithm;
    let seek = abilities(family, id).expect("an algorithm").steps & SEEK;
    let state_length = Cell::new(0);
    let engine: Engine = &|frame, data| match data {
        Some(data) if !data.is_empty() => {
            frame.header.steps |= seek;
            frame.header.state_length = state_length.get();
            let (input, output) = data.as_raw();
            let sides = [input.cast_mut(), output].map(|start| (start, data.len()));
            addon.job(frame, JobRequest::zeroed(), sides);
        }
        data => {
            addon.run(frame, data);
            state_length.set(frame.header.state_length);
        }
    };
    Caller::new(engine).digest(message, target, Route::BY_STEPS);
}

/// Seals the message's data as chunks, and opens them with the second one forged.
fn chunks(addon: &Addon, target: Target, message: &Message) {
    let mut frame = Frame::zeroed();
    let mut job = |steps: u32, input: &mut [u8], output: &mut [u8]| {
        frame.header = Header { level: target.level(), ..message.header(KEY | KEEP) };
        frame.key[..message.key.len()].copy_from_slice(message.key);
        addon.run(&mut frame, None);
        (frame.header.steps, frame.header.key_length) = (steps & !KEY, 0);
        frame.nonce = message.nonce;
        let (chunk_length, counter_end) = (CHUNK_BYTES as u32, message.nonce_length as u32);
        let request = JobRequest { chunk_length, counter_end, ..JobRequest::zeroed() };
        addon.job(&mut frame, request, [input, output].map(|it| (it.as_mut_ptr(), it.len())));
        frame.header.status
    };
    let (mut plain, mut sealed) = ([0; PLAIN_BYTES], [0; PLAIN_BYTES + 3 * TAG_BYTES]);
    plain.copy_from_slice(message.data);
    assert!(job(message.algorithm.seal, &mut plain, &mut sealed) == 0, "{message} was refused");
    // Which chunk is forged is public. Where it differs is not.
    sealed[CHUNK_BYTES + TAG_BYTES + usize::from(message.key[0]) % CHUNK_BYTES] ^= 1;
    let status = job(message.algorithm.open, &mut sealed, &mut plain);
    assert!(status == Failure::Forged as u32, "{message} was forged");
    assert!(plain[..CHUNK_BYTES] == message.data[..CHUNK_BYTES], "{message} did not open");
}
