//! Every instruction set against [`reference`], and that against published values.

mod reference;

use super::sbox::{AFFINE_CONSTANT, inverse_sub_bytes, sub_bytes};
use crate::cpu::Cpu;
use crate::frame::step::*;
use crate::frame::{Failure, Header};
use crate::testing::{call, every_cpu, hex, sampled, seeded_bytes};
use reference::{Aes, SBOX, padded};

/// One call from the key to the result.
#[derive(Clone, Copy, Default)]
struct Case<'a> {
    algorithm: u32,
    steps: u32,
    option: u32,
    counter: u32,
    key: &'a [u8],
    nonce: &'a [u8],
    aad: &'a [u8],
}

fn case<'a>(algorithm: u32, steps: u32, key: &'a [u8], nonce: &'a [u8]) -> Case<'a> {
    Case { algorithm, steps, key, nonce, ..Case::default() }
}

impl Case<'_> {
    fn run(self, cpu: Cpu, data: &mut [u8], tag: &mut [u8]) -> u32 {
        let Self { algorithm, option, .. } = self;
        let (steps, counter) = (KEY | START | self.steps, [self.counter, 0]);
        let header = Header { family: 4, algorithm, steps, option, counter, ..Header::default() };
        call(cpu, header, [self.key, self.nonce, self.aad], data, tag)
    }

    /// Checks that each instruction set turns `input` into `output`, and gives or accepts `tag`.
    #[track_caller]
    fn gives(self, input: &[u8], output: &[u8], tag: &[u8]) {
        for cpu in every_cpu() {
            let mut data = input.to_vec();
            let mut result =
                if self.steps & FINISH == 0 { tag.to_vec() } else { vec![0; tag.len()] };
            let status = self.run(cpu, &mut data, &mut result);
            let (algorithm, key, length) = (self.algorithm, self.key.len(), input.len());
            let what = format!("algorithm {algorithm}, key of {key}, data of {length}, {cpu:?}");
            assert!(status == 0 && data == output && result == tag, "{what}");
        }
    }
}

/// Keys of each size with messages on both sides of every batch size, and 16 more bytes.
fn messages() -> impl Iterator<Item = (Vec<u8>, [u8; 16], Vec<u8>)> {
    let edges = [128, 256, 384, 512, 1024, 1536].into_iter().flat_map(|at| [at - 1, at, at + 17]);
    let lengths = [0, 1, 15, 16, 17, 32, 48, 64, 95, 2047].into_iter().chain(edges);
    sampled(lengths.enumerate()).map(|(i, length)| {
        let seed = 3 * length as u64;
        let key = seeded_bytes(seed, [16, 24, 32][(i + i / 3) % 3]);
        (key, padded(&seeded_bytes(seed + 1, 16)), seeded_bytes(seed + 2, length))
    })
}

#[test]
fn the_circuit_is_the_s_box() {
    for x in 0..=255u8 {
        let planes = |byte: u8| std::array::from_fn(|bit| byte >> bit & 1);
        let y = SBOX[usize::from(x)] ^ AFFINE_CONSTANT;
        assert_eq!(sub_bytes(planes(x)), planes(y));
        assert_eq!(inverse_sub_bytes(planes(y)), planes(x));
    }
}

#[test]
fn fips_197_appendix_c() {
    let (key, plaintext): (Vec<u8>, Vec<u8>) =
        ((0..32).collect(), (0..16).map(|i| 17 * i).collect());
    for (length, ciphertext) in [
        (16, "69c4e0d86a7b0430d8cdb78070b4c55a"),
        (24, "dda97ca4864cdfe06eaf70a0ec0d7191"),
        (32, "8ea2b7ca516745bfeafc49904b496089"),
    ] {
        assert_eq!(Aes::new(&key[..length]).ecb(&plaintext), hex(ciphertext));
        case(0, ENCRYPT, &key[..length], &[]).gives(&plaintext, &hex(ciphertext), &[]);
        case(1, DECRYPT, &key[..length], &[]).gives(&hex(ciphertext), &plaintext, &[]);
    }
}

#[test]
fn published_tags() {
    // The GCM specification's test case 2.
    let (ciphertext, tag) =
        ("0388dace60b6a392f328c2b971b2fe78", "ab6e47d42cec13bdf53a67b21257bddf");
    case(11, ENCRYPT | FINISH, &[0; 16], &[0; 12]).gives(&[0; 16], &hex(ciphertext), &hex(tag));

    // RFC 8452, appendices A and C.1.
    let key = hex("25629347589242761d31f826ba4b757b");
    let data = hex("4f4f95668c83dfb6401762bb2d01a262d1a24ddd2721d006bbe45f20d3c9f362");
    let tag = hex("f7a3b47b846119fae5b7866cf5e5b77e");
    case(14, AUTHENTICATE | FINISH, &key, &[]).gives(&data, &data, &tag);
    let (key, nonce, tag) = (padded(&[1]), padded(&[3]), hex("578782fff6013b815b287c22493a364c"));
    let seal = case(12, AUTHENTICATE | FINISH | XOR, &key, &nonce[..12]);
    seal.gives(&padded(&[1])[..8], &hex("b5d839330ac7b786"), &tag);

    // RFC 4493, example 1.
    let (key, tag) = ("2b7e151628aed2a6abf7158809cf4f3c", "bb1d6929e95937287fa37d129b756746");
    case(15, AUTHENTICATE | FINISH, &hex(key), &[]).gives(&[], &[], &hex(tag));
}

#[test]
fn six_passes_are_the_key_wrap_of_rfc_3394() {
    let (key, plaintext): (Vec<u8>, Vec<u8>) =
        ((0..16).collect(), (0..16).map(|i| 17 * i).collect());
    for cpu in every_cpu() {
        let (mut a, mut data) = ([0xa6; 8], plaintext.clone());
        for counter in [1, 3, 5, 7, 9, 11] {
            Case { counter, ..case(10, ENCRYPT | FINISH, &key, &{ a }) }
                .run(cpu, &mut data, &mut a);
        }
        assert_eq!(
            [&a, &data[..]].concat(),
            hex("1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5")
        );
        for counter in [12, 10, 8, 6, 4, 2] {
            Case { counter, ..case(9, DECRYPT | FINISH, &key, &{ a }) }.run(cpu, &mut data, &mut a);
        }
        assert_eq!((a, &data), ([0xa6; 8], &plaintext));
    }
}

#[test]
fn block_modes() {
    for (key, iv, data) in messages() {
        let (aes, data) = (Aes::new(&key), &data[..data.len() & !15]);
        let ciphertext = aes.ecb(data);
        case(0, ENCRYPT, &key, &[]).gives(data, &ciphertext, &[]);
        case(1, DECRYPT, &key, &[]).gives(&ciphertext, data, &[]);

        let ciphertext = aes.cbc(iv, data);
        let chain = ciphertext.last_chunk().unwrap_or(&iv);
        case(2, ENCRYPT | FINISH, &key, &iv).gives(data, &ciphertext, chain);
        case(3, DECRYPT | FINISH, &key, &iv).gives(&ciphertext, data, chain);

        let (ciphertext, tweak) = aes.xts(iv, data);
        case(7, ENCRYPT | FINISH, &key, &iv).gives(data, &ciphertext, &tweak);
        case(8, DECRYPT | FINISH, &key, &iv).gives(&ciphertext, data, &tweak);
    }
}

#[test]
fn feedback_modes() {
    for (key, iv, data) in messages() {
        for (algorithm, segment, data) in [(5, 16, &data[..]), (6, 1, &data[..data.len() % 100])] {
            let ciphertext = Aes::new(&key).cfb(iv, segment, data);
            case(algorithm, ENCRYPT, &key, &iv).gives(data, &ciphertext, &[]);
            case(algorithm, DECRYPT, &key, &iv).gives(&ciphertext, data, &[]);
        }
        let ciphertext = Aes::new(&key).ofb(iv, &data);
        case(16, ENCRYPT, &key, &iv).gives(&data, &ciphertext, &[]);
        case(16, DECRYPT, &key, &iv).gives(&ciphertext, &data, &[]);
    }
}

#[test]
fn counters_carry_and_wrap_at_every_place_in_a_batch() {
    let (key, data) = (seeded_bytes(1, 16), seeded_bytes(2, if cfg!(miri) { 150 } else { 1100 }));
    let from_the_end: Vec<usize> = (0..16).rev().collect();
    let kinds = [(0, &from_the_end[..]), (1, &from_the_end[..4]), (2, &[0, 1, 2, 3][..])];
    for (option, counting) in kinds {
        for ones in [4, 8, 16].into_iter().filter(|&ones| ones <= counting.len()) {
            for blocks_left in sampled((0..34).chain([63, 64, 67])) {
                let mut counter = padded(&seeded_bytes(blocks_left.into(), 16));
                counting[..ones].iter().for_each(|&at| counter[at] = 0xff);
                counter[counting[0]] -= blocks_left;
                let ciphertext = Aes::new(&key).ctr(counter, counting, &data);
                Case { option, ..case(4, XOR, &key, &counter) }.gives(&data, &ciphertext, &[]);
            }
        }
    }
}

#[test]
fn macs() {
    for (key, block, data) in messages() {
        let (aes, mac) = (Aes::new(&key), AUTHENTICATE | FINISH);
        let chained = aes.cbc(block, &data);
        case(2, mac, &key, &block).gives(&data, &data, chained.last_chunk().unwrap_or(&block));
        case(15, mac, &key, &[]).gives(&data, &data, &aes.cmac(&data));
        // All ones give the integer multiplier its longest carries.
        for (key, data) in [(block, &data), ([0xff; 16], &vec![0xff; data.len()])] {
            case(13, mac, &key, &[]).gives(data, data, &reference::ghash(key, data));
            case(14, mac, &key, &[]).gives(data, data, &reference::polyval(key, data));
        }
    }
}

#[test]
fn gcm_with_a_counter_that_wraps() {
    for (key, mut j0, data) in messages() {
        j0[12..].copy_from_slice(&(!(data.len() as u32 / 23)).to_be_bytes());
        let aad = &seeded_bytes(0, data.len() * 7 % 601);
        let (ciphertext, tag) = Aes::new(&key).gcm(j0, aad, &data);
        let gcm = |steps| Case { aad, ..case(11, ABSORB | steps, &key, &j0) };
        gcm(ENCRYPT | FINISH).gives(&data, &ciphertext, &tag);
        gcm(DECRYPT | VERIFY).gives(&ciphertext, &data, &tag[..12]);
        // A state that is kept has every power of `H`.
        gcm(ENCRYPT | FINISH | KEEP).gives(&data, &ciphertext, &tag);
        for cpu in every_cpu() {
            let status = gcm(DECRYPT | VERIFY).run(cpu, &mut ciphertext.clone(), &mut [0; 16]);
            assert_eq!(status, Failure::Forged as u32);
        }
    }
}

#[test]
fn gcm_siv() {
    for (key, nonce, data) in messages() {
        let aad = &seeded_bytes(0, data.len() * 7 % 601);
        let (ciphertext, tag) = reference::gcm_siv(&key, &nonce[..12], aad, &data);
        let siv = |steps| Case { aad, ..case(12, ABSORB | steps, &key, &nonce[..12]) };
        siv(AUTHENTICATE | FINISH | XOR).gives(&data, &ciphertext, &tag);
        siv(DECRYPT | VERIFY).gives(&ciphertext, &data, &tag);
    }
}

#[test]
fn wrong_sizes_and_numbers_are_refused() {
    let zeros = [0; 33];
    let sized = |algorithm, key, nonce| case(algorithm, 0, &zeros[..key], &zeros[..nonce]);
    for case in [
        sized(0, 0, 0),
        sized(0, 33, 0),
        sized(2, 16, 15),
        sized(10, 16, 16),
        sized(11, 32, 13),
        sized(12, 32, 16),
        sized(13, 32, 0),
        sized(16, 16, 12),
        sized(99, 16, 16),
        Case { option: 3, ..sized(4, 16, 16) },
    ] {
        assert_eq!(case.run(every_cpu()[0], &mut [], &mut []), Failure::Refused as u32);
    }
}
