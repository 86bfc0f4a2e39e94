use crate::cpu::Cpu;
use crate::frame::{Failure, Header, step::*};
use crate::testing::{call, every_cpu, hex, sampled, seeded_bytes};

const SEAL: u32 = KEY | START | ABSORB | ENCRYPT | FINISH;
const OPEN: u32 = KEY | START | ABSORB | DECRYPT | VERIFY;
const MAC: u32 = KEY | START | AUTHENTICATE | FINISH;

/// Key lengths and degrees.
const VARIANTS: [(usize, u32); 6] = [(16, 1), (16, 2), (16, 4), (32, 1), (32, 2), (32, 4)];

fn header(key_length: usize, degree: u32, steps: u32) -> Header {
    let algorithm = u32::from(key_length == 32) + if steps == MAC { 2 } else { 0 };
    Header { family: 5, algorithm, steps, option: degree, ..Header::default() }
}

/// Returns the data and the tag after a call that must succeed.
fn done(cpu: Cpu, header: Header, inputs: [&[u8]; 3], data: &[u8], tag: &[u8]) -> [Vec<u8>; 2] {
    let (mut data, mut tag) = (data.to_vec(), tag.to_vec());
    assert_eq!(call(cpu, header, inputs, &mut data, &mut tag), 0, "{cpu:?}");
    [data, tag]
}

fn counting(start: u8, length: usize) -> Vec<u8> {
    (start..).take(length).collect()
}

/// The key and the nonce of most examples in the specification, draft-irtf-cfrg-aegis-aead-18.
fn sparse(length: usize) -> [Vec<u8>; 2] {
    ["1001", "100002"].map(|start| hex(&format!("{start:0<0$}", 2 * length)))
}

#[test]
fn published_ciphers() {
    let tags = [
        "7542a745733014f9474417b337399507",
        "c471876f9b4978c44f2ae1ce770cdb11a094ee3feca64e7afcd48bfe52c60eca",
        "0e56ab94e2e85db80f9d54010caabfb4",
        "a3aca270c006094d71c20e6910b5161c0826df233d08919a566ec2c05990f734",
        "635d391828520bf1512763f0c8f5cdbd",
        "7847eace74409ee56c8f4cf63a9c2841ce7c8bd567d7c0ca514c879a190b978c",
    ];
    for ((length, degree), expected) in VARIANTS.into_iter().zip(tags.map(hex)) {
        // Test vector 5 of the plain variants, and test vector 2 of the parallel ones.
        let ([key, nonce], aad, data) = match degree {
            1 => (sparse(length), counting(0, 42), counting(16, 40)),
            _ => {
                let secrets = [counting(0, length), counting(16, length)];
                (secrets, [1, 2, 3, 4].repeat(2), [4, 5, 6, 7].repeat(30))
            }
        };
        for cpu in every_cpu() {
            let room = vec![0; expected.len()];
            let header = header(length, degree, SEAL);
            let [_, tag] = done(cpu, header, [&key, &nonce, &aad], &data, &room);
            assert_eq!(tag, expected, "{length} x {degree} on {cpu:?}");
        }
    }
}

#[test]
fn published_macs() {
    let tags = [
        "9490e7c89d420c9f37417fa625eb38e8cad53c5cbec55285e8499ea48377f2a3",
        "afcba3fc2d63c8d6c7f2d63f3ec8fbbbaf022e15ac120e78ffa7755abccd959c",
        "c45a98fd9ab8956ce616eb008cfe4e53",
        "c08e20cfc56f27195a46c9cef5c162d4",
        "0844b20ed5147ceae89c7a160263afd4b1382d6b154ecf560ce8a342cb6a8fd1",
        "a51f9bc5beae60cce77f0dbc60761edd",
    ];
    for ((length, degree), expected) in VARIANTS.into_iter().zip(tags.map(hex)) {
        let [key, nonce] = sparse(length);
        for cpu in every_cpu() {
            let room = vec![0; expected.len()];
            let header = header(length, degree, MAC);
            let [_, tag] = done(cpu, header, [&key, &nonce, &[]], &counting(0, 35), &room);
            assert_eq!(tag, expected, "{length} x {degree} on {cpu:?}");
        }
    }
}

/// The lengths lie around each rate, and around the pieces in which narrow vectors take wide lanes.
#[test]
fn every_processor_seals_and_opens_like_the_portable_code() {
    let lengths = [0, 1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 4095, 4096, 4225, 8300];
    let lengths = if cfg!(miri) { &lengths[..14] } else { &lengths };
    let cpus = every_cpu();
    for (key_length, degree) in VARIANTS {
        let [seal, open] = [SEAL, OPEN].map(|steps| header(key_length, degree, steps));
        for (i, length) in sampled(lengths.iter().copied().enumerate()) {
            let aad_length = lengths[lengths.len() - 1 - i];
            let [key, nonce, aad, data] =
                [(0, key_length), (1, key_length), (2, aad_length), (3, length)]
                    .map(|(seed, length)| seeded_bytes(4 * i as u64 + seed, length));
            let (inputs, room) = ([&key[..], &nonce, &aad], &[0; 32][..16 << (i % 2)]);
            let expected = done(cpus[0], seal, inputs, &data, room);
            for &cpu in &cpus {
                let what = format!("{key_length} x {degree}, {length} bytes, on {cpu:?}");
                assert_eq!(done(cpu, seal, inputs, &data, room), expected, "{what}");
                assert_eq!(done(cpu, open, inputs, &expected[0], &expected[1])[0], data, "{what}");
            }
        }
    }
}

#[test]
fn wrong_sizes_are_refused_and_a_wrong_tag_is_forged() {
    let status = |degree, key: usize, nonce: usize, tag: usize| {
        let inputs = [&[0; 64][..key], &[0; 64][..nonce], &[]];
        call(Cpu::detect(0), header(16, degree, OPEN), inputs, &mut [0; 9], &mut [0; 64][..tag])
    };
    assert_eq!(status(1, 16, 16, 16), Failure::Forged as u32);
    for degree in [0, 3, 8, u32::MAX] {
        assert_eq!(status(degree, 16, 16, 16), Failure::Refused as u32);
    }
    for (key, nonce, tag) in [(32, 16, 16), (16, 32, 16), (16, 0, 16), (16, 16, 8), (16, 16, 64)] {
        assert_eq!(status(1, key, nonce, tag), Failure::Refused as u32);
    }
}
