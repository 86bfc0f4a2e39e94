use crate::frame::step::*;
use crate::frame::{Failure, Header};
use crate::testing::{call, every_cpu, hex, sampled, seeded_bytes};

const CHACHA: u32 = 1;
const SALSA: u32 = 2;

fn header(family: u32, algorithm: u32, steps: u32) -> Header {
    Header { family, algorithm, steps: KEY | START | steps, option: 20, ..Header::default() }
}

#[test]
fn rfc_8439_section_2_3_2() {
    let (key, nonce): (Vec<u8>, _) = ((0..32).collect(), hex("000000090000004a00000000"));
    for cpu in every_cpu() {
        let mut block = [0; 16];
        let header = Header { counter: [1, 0], ..header(CHACHA, 0, XOR) };
        assert_eq!(call(cpu, header, [&key, &nonce, &[]], &mut block, &mut []), 0);
        assert_eq!(block[..], hex("10f1e7e4d13b5915500fdd1fa32071c4"));
    }
}

/// A block alone is made by lane 0, so it needs no carry within a batch.
#[test]
fn the_counter_carries_in_every_lane() {
    let (key, nonce) = (seeded_bytes(1, 32), seeded_bytes(2, 8));
    for family in [CHACHA, SALSA] {
        let keystream = |cpu, first: u64, blocks: usize| {
            let mut data = vec![0; 64 * blocks];
            let header = Header { counter: bytemuck::cast(first), ..header(family, 0, XOR) };
            assert_eq!(call(cpu, header, [&key, &nonce, &[]], &mut data, &mut []), 0);
            data
        };
        let start = (1 << 32) - 33;
        let expected: Vec<u8> =
            (0..84).flat_map(|i| keystream(every_cpu()[0], start + i, 1)).collect();
        for cpu in every_cpu() {
            for skip in sampled(0..34) {
                for blocks in sampled([2, 3, 4, 6, 7, 8, 12, 15, 16, 31, 32, 50]) {
                    let expected = &expected[64 * skip..][..64 * blocks];
                    assert_eq!(keystream(cpu, start + skip as u64, blocks), expected, "{cpu:?}");
                }
            }
        }
    }
}

#[test]
fn every_instruction_set_seals_and_opens_alike() {
    let (key, nonce, aad) = (seeded_bytes(1, 32), seeded_bytes(2, 24), seeded_bytes(3, 21));
    for (family, absorb, open) in [
        (CHACHA, ABSORB, AUTHENTICATE | VERIFY | XOR),
        (CHACHA, ABSORB, DECRYPT | VERIFY),
        (SALSA, 0, DECRYPT | VERIFY),
    ] {
        for length in sampled((0..2400).step_by(13).chain([70_000])) {
            let plaintext = seeded_bytes(4, length);
            let mut expected = None;
            for cpu in every_cpu() {
                let run = |steps, data: &mut [u8], tag: &mut [u8]| {
                    call(cpu, header(family, 1, absorb | steps), [&key, &nonce, &aad], data, tag)
                };
                let (mut data, mut tag) = (plaintext.clone(), [0; 16]);
                assert_eq!(run(ENCRYPT | FINISH, &mut data, &mut tag), 0);
                assert_eq!(*expected.get_or_insert((data.clone(), tag)), (data.clone(), tag));
                assert_eq!(
                    run(open, &mut data.clone(), &mut tag.map(|byte| byte ^ 1)),
                    Failure::Forged as u32
                );
                assert_eq!(run(open, &mut data, &mut tag), 0);
                assert_eq!(data, plaintext, "{cpu:?}");
            }
        }
    }
}

#[test]
fn wrong_sizes_are_refused() {
    for (key, nonce) in [(31, 12), (0, 12), (32, 16), (32, 0)] {
        let arguments = [&[0; 64][..key], &[0; 64][..nonce], &[]];
        let status = call(every_cpu()[0], header(CHACHA, 0, XOR), arguments, &mut [0], &mut []);
        assert_eq!(status, Failure::Refused as u32);
    }
}
