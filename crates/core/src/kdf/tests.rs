use super::{Settings, reserve};
use crate::cpu::Cpu;
use crate::frame::{Failure, Header, step};
use crate::testing::{call, hex};

const PBKDF2: u32 = 0;
const SCRYPT: u32 = 1;
const ARGON2ID: u32 = 2;

const INPUTS: &[u8] = b"passwordsaltsalt";
const LENGTHS: [u32; 4] = [8, 8, 0, 0];

fn derive(algorithm: u32, settings: Settings, inputs: &[u8], key: &mut [u8]) -> u32 {
    let header = Header { family: 7, algorithm, steps: step::XOR, ..Header::default() };
    call(Cpu::detect(0), header, [&[], bytemuck::bytes_of(&settings), inputs], key, &mut [])
}

#[test]
fn scrypt_of_rfc_7914() {
    let mut key = [0; 16];
    assert_eq!(derive(SCRYPT, Settings { costs: [4, 1, 1, 0], lengths: [0; 4] }, &[], &mut key), 0);
    assert_eq!(key[..], hex("77d6576238657b203b19ca42c18a0497"));
}

#[test]
fn bad_settings_fail_and_leave_the_key_alone() {
    const MAX: u32 = u32::MAX;
    let (refused, too_large) = (Failure::Refused as u32, Failure::OutOfMemory as u32);
    for (algorithm, costs, lengths, status) in [
        (3, [1; 4], LENGTHS, refused),
        (PBKDF2, [5, 1, 0, 0], LENGTHS, refused),
        (PBKDF2, [2, 0, 0, 0], LENGTHS, refused),
        (PBKDF2, [2, 1, 0, 0], [8, 9, 0, 0], refused),
        (PBKDF2, [2, 1, 0, 0], [MAX; 4], refused),
        (SCRYPT, [0, 1, 1, 0], LENGTHS, refused),
        (SCRYPT, [260, 1, 1, 0], LENGTHS, refused),
        (SCRYPT, [4, 0, 1, 0], LENGTHS, refused),
        (SCRYPT, [4, 1, 0, 0], LENGTHS, refused),
        (SCRYPT, [22, 8, 1, 0], LENGTHS, too_large),
        (SCRYPT, [1, 1 << 16, 1 << 16, 0], LENGTHS, too_large),
        (SCRYPT, [31, MAX, MAX, 0], LENGTHS, too_large),
        (ARGON2ID, [0, 8, 1, 0x13], LENGTHS, refused),
        (ARGON2ID, [1, 7, 1, 0x13], LENGTHS, refused),
        (ARGON2ID, [1, 8, 0, 0x13], LENGTHS, refused),
        (ARGON2ID, [1, 8, MAX, 0x13], LENGTHS, refused),
        (ARGON2ID, [1, 8, 1, 0x12], LENGTHS, refused),
        (ARGON2ID, [1, 8, 1, 0x13], [8, 7, 0, 0], refused),
        (ARGON2ID, [1, MAX, 1, 0x13], LENGTHS, too_large),
    ] {
        let mut key = [7; 32];
        let got = derive(algorithm, Settings { costs, lengths }, INPUTS, &mut key);
        assert_eq!((got, key), (status, [7; 32]), "{algorithm}, {costs:?}, {lengths:?}");
    }
}

#[test]
fn work_does_not_start_without_its_memory() {
    let outcome = reserve::with([128, usize::MAX / 2, 128], || unreachable!());
    assert_eq!(outcome, Err::<(), _>(Failure::OutOfMemory));
}
