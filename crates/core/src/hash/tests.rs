use crate::frame::step::{AUTHENTICATE, FINISH, KEEP, KEY, START};
use crate::frame::{Failure, Frame, Header, STATE_BYTES};
use crate::testing::{hex, seeded_bytes};
use bytemuck::Zeroable;

/// Runs `steps` of a hash or an HMAC on the state in `frame`, and returns the status and the tag.
fn run(
    frame: &mut Frame,
    [algorithm, option]: [u32; 2],
    steps: u32,
    data: &[u8],
) -> (u32, Vec<u8>) {
    let key = b"Jefe";
    frame.header = Header {
        family: 6,
        algorithm,
        option,
        steps,
        key_length: key.len() as u32,
        data_length: data.len() as u32,
        tag_length: 20,
        ..Header::default()
    };
    frame.key[..key.len()].copy_from_slice(key);
    frame.window[..data.len()].copy_from_slice(data);
    crate::run(frame, None);
    (frame.header.status, frame.window[data.len()..][..20].to_vec())
}

fn every_kind() -> impl Iterator<Item = [u32; 2]> {
    (0..2).flat_map(|algorithm| (0..5).map(move |function| [algorithm, function]))
}

const WHOLE: u32 = KEY | START | AUTHENTICATE | FINISH;

#[test]
fn hmac_sha256_of_rfc_4231() {
    let frame = &mut Box::new(Frame::zeroed());
    let expected = hex("5bdcc146bf60754e6a042426089575c75a003f08");
    assert_eq!(run(frame, [1, 2], WHOLE, b"what do ya want for nothing?"), (0, expected));
}

#[test]
fn a_kept_state_gives_what_one_call_gives_and_is_then_wiped() {
    let frame = &mut Box::new(Frame::zeroed());
    let data = seeded_bytes(1, 300);
    for kind in every_kind() {
        for cut in 0..=data.len() {
            run(frame, kind, KEY | START | AUTHENTICATE | KEEP, &data[..cut]);
            let in_two = run(frame, kind, AUTHENTICATE | FINISH, &data[cut..]);
            assert_eq!(frame.state, [0; STATE_BYTES / 8]);
            assert_eq!(in_two, run(frame, kind, WHOLE, &data), "{kind:?}, cut at {cut}");
        }
    }
}

#[test]
fn any_bytes_can_come_back_as_a_state() {
    let frame = &mut Box::new(Frame::zeroed());
    let data = seeded_bytes(2, 300);
    for kind in every_kind() {
        // Ones and then zeros make the greatest count beside a well-formed empty buffer.
        let saturated =
            (0..=256).map(|ones| [vec![0xff; ones], vec![0; STATE_BYTES - ones]].concat());
        for state in saturated.chain((0..100).map(|seed| seeded_bytes(seed, STATE_BYTES))) {
            bytemuck::bytes_of_mut(&mut frame.state).copy_from_slice(&state);
            assert_eq!(run(frame, kind, AUTHENTICATE | FINISH, &data).0, 0);
        }
    }
}

#[test]
fn unknown_numbers_are_refused() {
    let frame = &mut Box::new(Frame::zeroed());
    for kind in [[2, 0], [0, 5], [1, u32::MAX]] {
        assert_eq!(run(frame, kind, WHOLE, &[]).0, Failure::Refused as u32);
    }
}
