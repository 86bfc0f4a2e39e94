use super::table::Entry;
use crate::abi::table::LANE_BYTES;
use crate::abi::{algorithm, family};
use crate::cpu::Cpu;
use crate::frame::step::*;
use crate::frame::{Failure, Header};
use crate::testing::{call, every_cpu, sampled, seeded_bytes};

const KEY_BYTES: [u8; 32] = [0x4b; 32];

struct Case {
    aad: Vec<u8>,
    plaintext: Vec<u8>,
    /// By the kernel for one message.
    sealed: Vec<u8>,
}

fn case(seed: u64, length: usize, aad_length: usize) -> Case {
    let (nonce, aad) = (seeded_bytes(seed, 24), seeded_bytes(!seed, aad_length));
    let plaintext = seeded_bytes(seed << 32, length);
    let header = Header {
        family: family::CHACHA,
        algorithm: algorithm::CHACHA_POLY1305,
        steps: KEY | START | ABSORB | ENCRYPT | FINISH,
        option: 20,
        ..Header::default()
    };
    let (mut data, mut tag) = (plaintext.clone(), [0; 16]);
    assert_eq!(call(every_cpu()[0], header, [&KEY_BYTES, &nonce, &aad], &mut data, &mut tag), 0);
    Case { aad, plaintext, sealed: [&nonce, &data, &tag[..]].concat() }
}

/// The status and the results, after `spoil` has had the table.
fn run(cpu: Cpu, step: u32, cases: &[Case], spoil: impl Fn(&mut [Entry])) -> (u32, Vec<u8>) {
    let (mut entries, mut room) = (Vec::new(), 0);
    let mut request = vec![0; cases.len() * size_of::<Entry>()];
    for Case { aad, plaintext, sealed } in cases {
        let [aad_at, length] = [request.len(), plaintext.len()].map(|number| number as u32);
        let aad_length = aad.len() as u32;
        let nonce_at = aad_at + aad_length;
        let (input, extra) =
            if step == ENCRYPT { (&plaintext[..], 40) } else { (&sealed[24..], 0) };
        request.extend([aad, &sealed[..24], input].concat());
        let (input_at, output_at) = (nonce_at + 24, room);
        entries.push(Entry { nonce_at, input_at, length, aad_at, aad_length, output_at });
        room += length + extra;
    }
    spoil(&mut entries);
    request[..size_of_val(&entries[..])].copy_from_slice(bytemuck::cast_slice(&entries));
    let (steps, option) = (KEY | START | step, cases.len() as u32);
    let header = Header { family: family::MANY, steps, option, ..Header::default() };
    let mut results = vec![0; room as usize];
    (call(cpu, header, [&KEY_BYTES, &[], &request], &mut results, &mut []), results)
}

#[test]
fn each_message_is_what_it_would_be_alone() {
    let lengths = [0, 1, 15, 16, 17, 63, 64, 65, 128, 200, 1023, LANE_BYTES as usize, 33];
    for count in sampled(0..50) {
        let length = |i: usize| lengths[(i + count) % lengths.len()];
        let cases: Vec<_> =
            (0..count).map(|i| case((50 * count + i) as u64, length(i), length(i / 3))).collect();
        let sealed: Vec<_> = cases.iter().flat_map(|case| case.sealed.clone()).collect();
        let opened: Vec<_> = cases.iter().flat_map(|case| case.plaintext.clone()).collect();
        for cpu in every_cpu() {
            assert_eq!(run(cpu, ENCRYPT, &cases, |_| ()), (0, sealed.clone()), "{cpu:?}");
            assert_eq!(run(cpu, DECRYPT, &cases, |_| ()), (0, opened.clone()), "{cpu:?}");
        }
    }
}

#[test]
fn every_bit_of_a_tag_counts_in_every_lane() {
    let mut cases: Vec<_> = (0..19).map(|seed| case(seed, 0, 0)).collect();
    for cpu in every_cpu() {
        for (index, bit) in sampled((0..19).flat_map(|index| (0..128).map(move |bit| (index, bit))))
        {
            cases[index].sealed[24 + bit / 8] ^= 1 << (bit % 8);
            assert_eq!(run(cpu, DECRYPT, &cases, |_| ()).0, Failure::Forged as u32);
            cases[index].sealed[24 + bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn an_entry_that_points_outside_is_refused() {
    let cases = [case(1, 70, 5)];
    for step in [ENCRYPT, DECRYPT] {
        for (field, value) in (0..6).flat_map(|field| [(field, 140), (field, u32::MAX)]) {
            let spoil = |entries: &mut [Entry]| bytemuck::cast_slice_mut(entries)[field] = value;
            assert_eq!(run(every_cpu()[0], step, &cases, spoil).0, Failure::Refused as u32);
        }
    }
}

#[test]
fn other_steps_and_longer_messages_are_refused() {
    let (cpu, too_long) = (every_cpu()[0], LANE_BYTES as usize + 1);
    for steps in [0, ENCRYPT | DECRYPT, ENCRYPT | KEEP, XOR, VERIFY] {
        assert_eq!(run(cpu, steps, &[case(1, 8, 0)], |_| ()).0, Failure::Refused as u32);
    }
    for case in [case(1, too_long, 0), case(1, 0, too_long)] {
        assert_eq!(run(cpu, ENCRYPT, &[case], |_| ()).0, Failure::Refused as u32);
    }
}
