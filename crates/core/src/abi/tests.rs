use super::step::*;
use super::{ALGORITHMS, TAG, abilities};
use crate::cpu::Cpu;
use crate::frame::{Failure, Header};
use crate::testing::call;

const REFUSED: u32 = Failure::Refused as u32;
const DATA: [u8; 64] = [7; 64];

/// Tries keys, nonces and options until the algorithm takes them. Gives the status and the data.
fn attempt(family: u32, algorithm: u32, steps: u32, tag_bytes: usize) -> (u32, [u8; 64]) {
    for key in [16, 32] {
        for nonce in [0, 8, 12, 16, 24, 32] {
            for option in [1, 20] {
                let steps = KEY | START | steps;
                let header = Header { family, algorithm, steps, option, ..Header::default() };
                let (mut data, mut tag) = (DATA, [0; 65]);
                let inputs: [&[u8]; 3] = [&DATA[..key], &DATA[..nonce], &DATA];
                let status = call(Cpu::detect(0), header, inputs, &mut data, &mut tag[..tag_bytes]);
                if status != REFUSED || data != DATA {
                    return (status, data);
                }
            }
        }
    }
    (REFUSED, DATA)
}

#[test]
fn a_step_does_its_work_or_is_refused() {
    // `many` takes a table, and has such a test of its own.
    for &(name, family, id) in ALGORITHMS.iter().filter(|row| row.1 != super::family::MANY) {
        let abilities = abilities(family, id).unwrap();
        for step in [ABSORB, AUTHENTICATE, ENCRYPT, DECRYPT, FINISH, VERIFY, XOR, JOIN << 1] {
            let (status, data) = attempt(family, id, step, abilities.max_tag_bytes as usize);
            let has_step = abilities.steps & step != 0;
            assert_eq!(status != REFUSED, has_step, "{name}, step {step}");
            assert_eq!(data != DATA, has_step && step & WRITES != 0, "{name}, step {step}");
        }
    }
}

#[test]
fn a_tag_that_is_empty_or_too_long_is_refused() {
    for &(name, family, id) in ALGORITHMS {
        let abilities = abilities(family, id).unwrap();
        for step in [FINISH, VERIFY].into_iter().filter(|step| abilities.steps & TAG & step != 0) {
            for tag_bytes in [0, abilities.max_tag_bytes as usize + 1] {
                assert_eq!(attempt(family, id, step, tag_bytes).0, REFUSED, "{name}");
            }
        }
    }
}
