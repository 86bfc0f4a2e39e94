//! Passes messages to the core as `src/engine/` does: whole, in slices or in parts, and in the frame
//! or outside.

use crate::{Algorithm, Choices, MAX_DATA_BYTES, Message, Target};
use bytemuck::Zeroable;
use fleetcipher_core::abi::abilities;
use fleetcipher_core::frame::step::*;
use fleetcipher_core::frame::{Failure, Frame, Header};
use fleetcipher_core::memory::Data;

/// [`fleetcipher_core::run`], or something that a check has wrapped around it.
pub type Engine<'a> = &'a dyn Fn(&mut Frame, Option<Data>);

/// The bytes on each side of the data, which no call may change.
const MARGIN: usize = 128;

/// Where the input and the output are.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Window,
    Same,
    Apart,
}

/// How a message reaches the core, which must make no difference to the result.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    place: Place,
    misalignment: usize,
    /// Whether the key is expanded by a call of its own.
    with_key: bool,
    /// If given, each call does one step over this many bytes.
    slice: Option<usize>,
    /// Whether each slice starts from a copy of the state, as if on a thread of its own.
    is_parted: bool,
}

impl Route {
    pub const WHOLE: Self = Self {
        place: Place::Same,
        misalignment: 0,
        with_key: false,
        slice: None,
        is_parted: false,
    };

    /// Each step in a call of its own, over all the data, as the pool is given them.
    pub const BY_STEPS: Self = Self { slice: Some(MAX_DATA_BYTES), ..Self::WHOLE };

    pub fn draw(choices: &mut Choices) -> Self {
        Self {
            place: choices.pick(&[Place::Window, Place::Same, Place::Apart]),
            misalignment: choices.below(64),
            with_key: choices.below(4) == 0,
            slice: (choices.below(3) == 0).then(|| 128 * (1 + choices.below(12))),
            is_parted: choices.below(2) == 0,
        }
    }
}

pub struct Caller<'a> {
    engine: Engine<'a>,
    target: Target,
    route: Route,
    frame: Frame,
    /// The data, which each call transforms, between its margins.
    buffer: [u8; MAX_DATA_BYTES + 3 * MARGIN],
    /// The input of a call whose output is apart from it.
    source: [u8; MAX_DATA_BYTES],
    tag: [u8; 64],
}

impl<'a> Caller<'a> {
    pub fn new(engine: Engine<'a>) -> Self {
        Self {
            engine,
            target: Target::PORTABLE,
            route: Route::WHOLE,
            frame: Frame::zeroed(),
            buffer: [0; _],
            source: [0; _],
            tag: [0; _],
        }
    }

    /// Seals `message`, opens the result, and tries the forged tag. Returns a digest of all that
    /// came out. Panics if the core refuses the message or its own tag.
    pub fn digest(&mut self, message: &Message, target: Target, route: Route) -> u64 {
        (self.target, self.route) = (target, route);
        let start = MARGIN + route.misalignment;
        let (data, surroundings) = (
            start..start + message.data.len(),
            start - MARGIN..start + message.data.len() + MARGIN,
        );
        self.buffer[surroundings.clone()].fill(0xa5);
        self.buffer[data].copy_from_slice(message.data);
        self.tag = [0; _];

        let Algorithm { seal, open, .. } = *message.algorithm;
        let calls = [
            Some((seal, None)),
            (open != 0).then_some((open, None)),
            message.forged_tag.map(|tag| (open, Some(tag))),
        ];
        let mut digest = 0;
        for (steps, forged_tag) in calls.into_iter().flatten() {
            self.tag = forged_tag.unwrap_or(self.tag);
            let status = self.perform(message, steps);
            assert!(status.is_ok() || forged_tag.is_some(), "{message} failed on {}", target.name);
            digest = mix(digest, &self.buffer[surroundings.clone()]);
            digest = mix(digest ^ u64::from(status.err().unwrap_or(0)), &self.tag);
        }
        digest
    }

    /// After `digest` with no forged tag: seals again, and has the tag refused with byte `at` wrong.
    pub fn forge(&mut self, message: &Message, at: usize) {
        let Algorithm { seal, open, .. } = *message.algorithm;
        assert!(self.perform(message, seal).is_ok(), "{message} failed");
        self.tag[at % message.tag_length] ^= 1;
        assert!(self.perform(message, open) == Err(Failure::Forged as u32), "{message} was forged");
    }

    fn perform(&mut self, message: &Message, mut steps: u32) -> Result<(), u32> {
        if self.route.with_key {
            self.call(message, KEY | KEEP, &[], 0, 0)?;
            // Only the expanded key comes back from JavaScript.
            let length = self.frame.header.state_length as usize;
            bytemuck::bytes_of_mut(&mut self.frame.state)[length..].fill(0);
            steps &= !KEY;
        }
        let length = message.data.len();
        let Some(size) = self.route.slice.filter(|_| message.algorithm.is_sliceable) else {
            return self.call(message, steps, message.aad, 0, length);
        };
        let Algorithm { family, id, .. } = *message.algorithm;
        let is_parted =
            self.route.is_parted && abilities(family, id).is_some_and(|can| can.steps & SEEK != 0);
        self.call(message, steps & (KEY | START) | KEEP, &[], 0, 0)?;
        for step in [ABSORB, AUTHENTICATE, ENCRYPT, DECRYPT, FINISH, VERIFY, XOR] {
            match steps & step {
                0 => Ok(()),
                FINISH | VERIFY => self.call(message, step | KEEP, &[], 0, 0),
                ABSORB => (message.aad.chunks(size))
                    .try_for_each(|aad| self.call(message, step | KEEP, aad, 0, 0)),
                _ => (0..length).step_by(size).try_for_each(|at| match is_parted {
                    true => self.part(message, step, at, size.min(length - at)),
                    false => self.call(message, step | KEEP, &[], at, size.min(length - at)),
                }),
            }?;
        }
        bytemuck::bytes_of_mut(&mut self.frame.state).fill(0);
        Ok(())
    }

    /// Does `step` from a copy of the state, and joins the sum of that to the message's.
    fn part(&mut self, message: &Message, step: u32, at: usize, length: usize) -> Result<(), u32> {
        let counting = |bytes| Message { counter: bytes as u64, tag_length: 0, ..*message };
        let mut other = self.frame.state;
        self.call(&counting(at), SEEK | step | KEEP, &[], at, length)?;
        core::mem::swap(&mut self.frame.state, &mut other);
        if step == XOR {
            return Ok(());
        }
        let part = &bytemuck::bytes_of(&other)[..self.frame.header.state_length as usize];
        self.call(&counting(length), JOIN | KEEP, part, 0, 0)
    }

    /// One call of the core, over `length` bytes of the data from `at`. The error is the frame's status.
    fn call(
        &mut self,
        message: &Message,
        steps: u32,
        aad: &[u8],
        at: usize,
        length: usize,
    ) -> Result<(), u32> {
        let Self { frame, route, .. } = self;
        let data = &mut self.buffer[MARGIN + route.misalignment + at..][..length];
        let tag = &mut self.tag[..message.tag_length];
        let copied = if route.place == Place::Window { length } else { 0 };
        frame.header = Header {
            level: self.target.level(),
            data_length: copied as u32,
            aad_length: aad.len() as u32,
            ..message.header(steps)
        };
        frame.key[..message.key.len()].copy_from_slice(message.key);
        frame.nonce = message.nonce;
        frame.window[..copied].copy_from_slice(&data[..copied]);
        frame.window[copied..][..tag.len()].copy_from_slice(tag);
        frame.window[copied + tag.len()..][..aad.len()].copy_from_slice(aad);

        let is_apart = route.place == Place::Apart && steps & WRITES != 0;
        let external = match route.place {
            Place::Window => None,
            _ if is_apart => {
                self.source[..length].copy_from_slice(data);
                // A kernel that reads its output in place of its input must not get away with it.
                data.fill(0x5a);
                // SAFETY: both hold `length` bytes, and neither is used until the engine returns.
                Some(unsafe { Data::from_raw(self.source.as_ptr(), data.as_mut_ptr(), length) })
            }
            _ => Some(Data::in_place(data)),
        };
        (self.engine)(frame, external);

        data[..copied].copy_from_slice(&frame.window[..copied]);
        tag.copy_from_slice(&frame.window[copied..][..tag.len()]);
        if frame.header.status == 0 {
            return Ok(());
        }
        if is_apart && steps & DECRYPT == 0 {
            // The tag failed before anything was written. In place, the input would remain.
            data.copy_from_slice(&self.source[..length]);
        }
        Err(frame.header.status)
    }
}

/// Each step is one to one, so a single wrong word always changes the result.
pub(crate) fn mix(digest: u64, bytes: &[u8]) -> u64 {
    let step = |digest: u64, word| u64::rotate_left(digest ^ word, 29).wrapping_mul(0x9e37_79b9);
    let (words, rest) = bytes.as_chunks();
    let digest = words.iter().map(|word| u64::from_le_bytes(*word)).fold(digest, step);
    rest.iter().map(|byte| u64::from(*byte)).fold(digest, step)
}
