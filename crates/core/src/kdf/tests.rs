use super::{Budget, Derivation, Line, Plan, Progress, Request, cells};
use crate::abi::kdf::*;
use crate::cpu::Level;
use crate::frame::Failure;
use crate::testing::{hex, seeded_bytes};
use bytemuck::Zeroable;
use core::cell::Cell;

/// The inputs of the test vectors in RFC 9106, section 5.
const RFC_9106: [&[u8]; 4] = [&[1; 32], &[2; 16], &[3; 8], &[4; 12]];

/// Miri runs the portable code alone.
const TOP_LEVEL: u32 = if cfg!(miri) { 0 } else { Level::Avx512 as u32 };

fn encode(request: Request, inputs: [&[u8]; 4]) -> Vec<u8> {
    let request = Request { input_lengths: inputs.map(|input| input.len() as u32), ..request };
    [bytemuck::bytes_of(&request), &inputs.concat()].concat()
}

/// Has `drive` take a derivation to its end, and checks that it wiped its memory.
fn derive(request: Request, inputs: [&[u8]; 4], drive: impl Fn(&Derivation)) -> Option<Vec<u8>> {
    let mut request = encode(request, inputs);
    let plan = Plan::new(&request).unwrap();
    let (mut key, mut work) = (vec![0; plan.key_bytes()], vec![Line::zeroed(); plan.lines()]);
    let derivation = Derivation::new(plan, &mut request, &mut key, &mut work);
    drive(&derivation);
    assert_eq!(derivation.fraction(), 1.0);
    let has_key = derivation.has_key();
    assert!(cells::is_blank(Cell::from_mut(&mut work[..]).as_slice_of_cells()));
    has_key.then_some(key)
}

fn in_pieces(microseconds: u32) -> impl Fn(&Derivation) {
    move |derivation| {
        let mut reported = 0.0;
        while derivation.advance(&mut Budget::new(microseconds)) != Progress::Done {
            assert!(derivation.fraction() >= reported);
            reported = derivation.fraction();
        }
    }
}

fn on_three_threads(derivation: &Derivation) {
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                while derivation.advance(&mut Budget::new(5)) != Progress::Done {
                    std::thread::yield_now();
                }
            });
        }
    });
}

#[test]
#[cfg_attr(miri, ignore = "the published costs are too high for Miri")]
fn known_answers_on_every_instruction_set() {
    let sodium: [&[u8]; 4] = [b"password", b"NaCl", &[], &[]];
    for (algorithm, costs, inputs, expected) in [
        (
            ARGON2D,
            [3, 32, 4, 0x13],
            RFC_9106,
            "512b391b6f1162975371d30919734294f868e3be3984f3c1a13a4db9fabe4acb",
        ),
        (
            ARGON2I,
            [3, 32, 4, 0x13],
            RFC_9106,
            "c814d9d1dc7f37aa13f0d77f2494bda1c8de6b016dd388d29952a4c4672b6ce8",
        ),
        (
            ARGON2ID,
            [3, 32, 4, 0x13],
            RFC_9106,
            "0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659",
        ),
        // RFC 7914, sections 11 and 12.
        (PBKDF2, [2, 1, 0, 0], [b"passwd", b"salt", &[], &[]], "55ac046e56e3089fec1691c22544b605"),
        (SCRYPT, [4, 1, 1, 0], [&[]; 4], "77d6576238657b203b19ca42c18a0497"),
        (SCRYPT, [10, 8, 16, 0], sodium, "fdbabe1c9d3472007856e7190d01e9fe"),
    ] {
        let key_length = expected.len() as u32 / 2;
        for level in 0..=TOP_LEVEL {
            let request = Request { algorithm, level, costs, key_length, ..Request::default() };
            let key = derive(request, inputs, in_pieces(u32::MAX));
            assert_eq!(key, Some(hex(expected)), "{request:?}");
        }
    }
}

#[test]
fn bcrypt_gives_a_known_answer_with_any_pauses_and_checks_its_request() {
    // PHP's crypt() gives "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW".
    let (key, salt) = (b"U*U\0".repeat(18), hex("10410410410410410410410410410410"));
    let inputs = [&key[..], &salt, &[], &[]];
    let good =
        Request { algorithm: BCRYPT, costs: [5, 0, 0, 0], key_length: 23, ..Request::default() };
    let expected = Some(hex("1bb69143f9a8d304c8d23d99ab049a77a68e2ccc744206"));
    assert_eq!(derive(good, inputs, in_pieces(100)), expected);
    if !cfg!(miri) {
        assert_eq!(derive(good, inputs, in_pieces(u32::MAX)), expected);
        assert_eq!(derive(Request { threads: 3, ..good }, inputs, on_three_threads), expected);
    }
    for bad in [Request { costs: [32, 0, 0, 0], ..good }, Request { key_length: 25, ..good }] {
        assert_eq!(Plan::new(&encode(bad, inputs)).err(), Some(Failure::Refused));
    }
}

/// With segments longer than a block of addresses, and more lanes than parts.
#[cfg(not(miri))]
const SHAPES: [(u32, [u32; 4]); 7] = [
    (PBKDF2, [4, 50, 0, 0]),
    (SCRYPT, [6, 3, 5, 0]),
    (SCRYPT, [1, 1, 40, 0]),
    (ARGON2D, [2, 200, 3, 0x10]),
    (ARGON2I, [2, 1100, 2, 0x13]),
    (ARGON2ID, [2, 1700, 3, 0x13]),
    (ARGON2ID, [1, 300, 19, 0x13]),
];
/// The least that still has threads share the work.
#[cfg(miri)]
const SHAPES: [(u32, [u32; 4]); 3] =
    [(PBKDF2, [2, 3, 0, 0]), (SCRYPT, [2, 1, 3, 0]), (ARGON2ID, [1, 24, 2, 0x13])];

#[test]
fn the_key_does_not_depend_on_pauses_threads_or_the_instruction_set() {
    let (password, salt) = (seeded_bytes(1, 300), seeded_bytes(2, 700));
    let inputs = [&password[..], &salt, &[], &[]];
    for (algorithm, costs) in SHAPES {
        let plain = Request { algorithm, costs, key_length: 201, ..Request::default() };
        let expected = derive(plain, inputs, in_pieces(u32::MAX));
        assert!(expected.is_some());
        for level in 0..=TOP_LEVEL {
            let request = Request { level, threads: 3, ..plain };
            assert_eq!(derive(request, inputs, in_pieces(1)), expected, "{request:?}");
            assert_eq!(derive(request, inputs, on_three_threads), expected, "{request:?}");
        }
    }
}

#[test]
fn work_that_is_abandoned_gives_no_key_and_is_wiped() {
    for (algorithm, costs) in SHAPES {
        let request =
            Request { algorithm, costs, key_length: 32, threads: 3, ..Request::default() };
        for microseconds in [0, 1, 20, 400] {
            let key = derive(request, RFC_9106, |derivation| {
                derivation.advance(&mut Budget::new(microseconds));
                derivation.abandon();
                on_three_threads(derivation);
            });
            assert_eq!(key, None);
        }
    }
}

#[test]
fn the_longest_work_pauses_and_can_be_abandoned() {
    for (algorithm, costs) in [(PBKDF2, [0, u32::MAX, 0, 0]), (ARGON2ID, [u32::MAX, 8, 1, 0x13])] {
        let request = Request { algorithm, costs, key_length: 4096, ..Request::default() };
        derive(request, RFC_9106, |derivation| {
            assert_eq!(derivation.advance(&mut Budget::new(100)), Progress::Paused);
            derivation.wipe_now();
        });
    }
}

#[test]
fn bad_requests_are_refused() {
    use Failure::{OutOfMemory, Refused};
    const MAX: u32 = u32::MAX;
    let failure = |bytes: &[u8]| Plan::new(bytes).err();
    for (algorithm, costs, expected) in [
        (99, [1; 4], Refused),
        (BCRYPT, [4, 0, 0, 0], Refused),
        (PBKDF2, [99, 1, 0, 0], Refused),
        (PBKDF2, [2, 0, 0, 0], Refused),
        (SCRYPT, [0, 1, 1, 0], Refused),
        (SCRYPT, [260, 1, 1, 0], Refused),
        (SCRYPT, [4, 0, 1, 0], Refused),
        (SCRYPT, [4, 1, 0, 0], Refused),
        (SCRYPT, [23, 8, 1, 0], OutOfMemory),
        (SCRYPT, [1, 1 << 16, 1 << 16, 0], OutOfMemory),
        (SCRYPT, [31, MAX, MAX, 0], OutOfMemory),
        (SCRYPT, [31, (1 << 25) - 1, 1, 0], OutOfMemory),
        (ARGON2ID, [0, 8, 1, 0x13], Refused),
        (ARGON2ID, [1, 7, 1, 0x13], Refused),
        (ARGON2ID, [1, 8, 0, 0x13], Refused),
        (ARGON2ID, [1, 8, MAX, 0x13], Refused),
        (ARGON2ID, [1, 8, 1, 0x12], Refused),
        (ARGON2ID, [1, MAX, 1, 0x13], OutOfMemory),
    ] {
        let request =
            Request { algorithm, costs, key_length: 32, threads: MAX, ..Request::default() };
        assert_eq!(failure(&encode(request, RFC_9106)), Some(expected), "{request:?}");
    }

    let good = Request {
        algorithm: ARGON2ID,
        costs: [1, 8, 1, 0x13],
        key_length: 4,
        ..Request::default()
    };
    let bytes = encode(good, RFC_9106);
    assert_eq!(failure(&bytes), None);
    for bad in [
        &bytes[..10],
        &bytes[..bytes.len() - 1],
        &[&bytes[..], &[0]].concat(),
        &encode(good, [&[], &[0; 7], &[], &[]]),
        &encode(Request { key_length: 3, ..good }, RFC_9106),
        &encode(Request { key_length: MAX, ..good }, RFC_9106),
    ] {
        assert_eq!(failure(bad), Some(Refused));
    }
}
