use crate::frame::step::{AUTHENTICATE, FINISH, KEEP, KEY, START};
use crate::frame::{Failure, Frame, Header, STATE_BYTES};
use crate::testing::{call, every_cpu, hex, sampled, seeded_bytes};
use bytemuck::Zeroable;
use sha2::Digest;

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
        level: u8::MAX.into(),
        ..Header::default()
    };
    frame.key[..key.len()].copy_from_slice(key);
    frame.window[..data.len()].copy_from_slice(data);
    crate::run(frame, None);
    (frame.header.status, frame.window[data.len()..][..20].to_vec())
}

fn every_kind() -> impl Iterator<Item = [u32; 2]> {
    let hashes = (0..2).flat_map(|algorithm| (0..6).map(move |function| [algorithm, function]));
    hashes.chain([[2, 20]])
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
        for cut in sampled(0..=data.len()) {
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
    let data = seeded_bytes(2, 2300);
    for kind in every_kind() {
        // Ones and then zeros make the greatest count beside a well-formed empty buffer.
        let saturated =
            sampled(0..=256).map(|ones| [vec![0xff; ones], vec![0; STATE_BYTES - ones]].concat());
        for state in saturated.chain(sampled(0..100).map(|seed| seeded_bytes(seed, STATE_BYTES))) {
            bytemuck::bytes_of_mut(&mut frame.state).copy_from_slice(&state);
            assert_eq!(run(frame, kind, AUTHENTICATE | FINISH, &data).0, 0);
        }
    }
}

#[test]
fn unknown_numbers_are_refused() {
    let frame = &mut Box::new(Frame::zeroed());
    for kind in [[3, 0], [2, 0], [2, 65], [0, 6], [1, u32::MAX]] {
        assert_eq!(run(frame, kind, WHOLE, &[]).0, Failure::Refused as u32);
    }
}

#[test]
fn batches_of_sha2_give_what_the_crate_gives() {
    let data = seeded_bytes(3, 4000);
    let edges = [2047, 2048, 2049, 2559, 2560, 3071, 3072];
    for length in sampled((2000..data.len()).step_by(67).chain(edges)) {
        let message = &data[..length];
        let digests = [
            sha1::Sha1::digest(message).to_vec(),
            sha2::Sha224::digest(message).to_vec(),
            sha2::Sha256::digest(message).to_vec(),
            sha2::Sha384::digest(message).to_vec(),
            sha2::Sha512::digest(message).to_vec(),
        ];
        for (option, digest) in (0..).zip(digests) {
            for cpu in every_cpu() {
                let header = Header { family: 6, option, steps: WHOLE, ..Header::default() };
                let mut tag = vec![0; digest.len()];
                assert_eq!(call(cpu, header, [&[]; 3], &mut message.to_vec(), &mut tag), 0);
                assert_eq!(tag, digest, "{length} bytes, {cpu:?}");
            }
        }
    }
}

#[test]
fn batches_of_sha2_start_anywhere_in_a_block() {
    let frame = &mut Box::new(Frame::zeroed());
    let data = seeded_bytes(4, 3400);
    let digests =
        [(2, &sha2::Sha256::digest(&data)[..20]), (4, &sha2::Sha512::digest(&data)[..20])];
    for (function, digest) in digests {
        for cut in sampled(0..=256) {
            run(frame, [0, function], KEY | START | AUTHENTICATE | KEEP, &data[..cut]);
            let (_, tag) = run(frame, [0, function], AUTHENTICATE | FINISH, &data[cut..]);
            assert_eq!(tag, digest, "cut at {cut}");
        }
    }
}

#[test]
fn blake2b_gives_what_the_crate_gives() {
    use blake2::digest::{FixedOutput, Update, consts::U20};
    let [key, nonce, data] = [(5, 64), (6, 32), (7, 400)].map(|(seed, n)| seeded_bytes(seed, n));
    let header = Header { family: 6, algorithm: 2, option: 20, steps: WHOLE, ..Header::default() };
    for length in sampled(0..=data.len()) {
        let (key, message) = (&key[..length % 65], &data[..length]);
        let (salt, personalization) = nonce.split_at(16);
        let any_key = Some(key).filter(|key| !key.is_empty());
        let mac =
            blake2::Blake2bMac::<U20>::new_with_salt_and_personal(any_key, salt, personalization);
        let mut tag = [0; 20];
        call(every_cpu()[0], header, [key, &nonce, &[]], &mut message.to_vec(), &mut tag);
        assert_eq!(tag, mac.unwrap().chain(message).finalize_fixed()[..], "{length} bytes");
    }
}
