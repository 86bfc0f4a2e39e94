use super::radix26::Radix26;
use super::{Number, Poly1305, blocks, lanes};
use crate::cipher::{Cipher, MAX_TAG_BYTES};
use crate::cpu::Cpu;
use crate::memory::Input;
use crate::simd::{Portable, with_widest};
use crate::testing::{every_cpu, hex, sampled, seeded_bytes};

fn tag(mut mac: Poly1305) -> Vec<u8> {
    let mut tag = [0; MAX_TAG_BYTES];
    mac.finish(Cpu::detect(0), 16, &mut tag).unwrap();
    tag[..16].to_vec()
}

#[test]
fn rfc_8439_section_2_5_2() {
    let key = hex("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b");
    let mut mac = Poly1305::new(key.try_into().unwrap());
    mac.authenticate(Cpu::detect(0), Input::new(b"Cryptographic Forum Research Group")).unwrap();
    assert_eq!(tag(mac), hex("a8061dc1305136c6c22b8baf0c0127a9"));
}

#[test]
fn finish_reduces_on_both_sides_of_p() {
    for (low, expected) in [(u64::MAX - 5, u128::MAX - 5), (u64::MAX - 4, 0), (u64::MAX, 4)] {
        let mac = Poly1305 { r: [0; 2], s: [0; 2], h: [low, u64::MAX, 3] };
        assert_eq!(tag(mac), expected.to_le_bytes());
    }
}

/// Every width, whether or not dispatch would choose it, from the largest accumulator there is.
#[test]
fn lanes_agree_with_scalar_code() {
    const STARTS: [Number; 3] = [[0; 3], [u64::MAX - 4, u64::MAX, 3], [u64::MAX, u64::MAX, 4]];
    let keys = [vec![0xff; 32], seeded_bytes(1, 32)];
    let messages = [vec![0xff; 1024], vec![0; 1024], seeded_bytes(2, 1024)];
    let cases = keys
        .iter()
        .flat_map(|key| messages.iter().flat_map(move |message| STARTS.map(|h| (key, message, h))));
    for (key, message, h) in sampled(cases) {
        let mac = Poly1305::new(key[..].try_into().unwrap());
        for length in sampled((0..=message.len()).step_by(16)) {
            let input = Input::new(&message[..length]);
            let after = |start: &dyn Fn(&mut Input) -> Number| {
                let mut rest = input;
                let h = start(&mut rest);
                tag(Poly1305 { h: blocks(h, mac.r, rest, 1), ..mac })
            };
            let expected = after(&|_| h);
            assert_eq!(after(&|rest| lanes::evaluate(Radix26(Portable), h, mac.r, rest)), expected);
            for cpu in every_cpu() {
                assert_eq!(after(&|rest| lanes::batches(cpu, h, mac.r, rest)), expected);
                let widest = |rest: &mut Input| {
                    with_widest!(cpu, |isa| lanes::evaluate(Radix26(isa), h, mac.r, rest))
                };
                assert_eq!(after(&widest), expected, "{cpu:?}, {length} bytes");
            }
        }
    }
}
