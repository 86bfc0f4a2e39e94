use crate::abi::{alphabet::*, family};
use crate::cpu::Cpu;
use crate::frame::{Failure, Header, step::*};
use crate::testing::{call, every_cpu, sampled, seeded_bytes};

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// The digits that each alphabet writes, by value.
fn alphabets() -> [(u32, Vec<u8>); 3] {
    let base64 = |last: &str| [LETTERS, last].concat().into_bytes();
    [(HEX, b"0123456789abcdef".to_vec()), (BASE64, base64("+/")), (BASE64URL, base64("-_"))]
}

fn try_convert(cpu: Cpu, option: u32, step: u32, data: &mut [u8]) -> u32 {
    let header =
        Header { family: family::TEXT, steps: KEY | START | step, option, ..Header::default() };
    call(cpu, header, [&[]; 3], data, &mut [])
}

fn convert(cpu: Cpu, option: u32, step: u32, data: &[u8]) -> Vec<u8> {
    let mut data = data.to_vec();
    assert_eq!(try_convert(cpu, option, step, &mut data), 0);
    data
}

#[test]
fn rfc_4648_section_10() {
    let mut data = [0; 64];
    data[..6].copy_from_slice(b"foobar");
    for cpu in every_cpu() {
        assert!(convert(cpu, BASE64, ENCRYPT, &data).starts_with(b"Zm9vYmFyAAAA"));
        assert!(convert(cpu, HEX, ENCRYPT, &data).starts_with(b"666f6f6261720000"));
    }
}

#[test]
fn both_ways_agree_with_a_table() {
    for (option, table) in alphabets() {
        let width = table.len().ilog2() as usize;
        for length in sampled((0..1100).step_by(64)) {
            let mut data = seeded_bytes(length as u64, length);
            let bit = |at: usize| usize::from(data[at / 8] >> (7 - at % 8) & 1);
            let value = |i| (0..width).fold(0, |value, j| 2 * value + bit(width * i + j));
            let digits: Vec<u8> = (0..length).map(|i| table[value(i)]).collect();
            for cpu in every_cpu() {
                assert_eq!(convert(cpu, option, ENCRYPT, &data), digits, "{cpu:?}");
            }
            data[length * width / 8..].fill(0);
            for cpu in every_cpu() {
                assert_eq!(convert(cpu, option, DECRYPT, &digits), data, "{cpu:?}");
            }
        }
    }
}

#[test]
fn only_digits_are_taken_at_any_place() {
    let [(_, hex), (_, standard), (_, url_safe)] = alphabets();
    let readers = [
        (HEX, [hex.to_ascii_uppercase(), hex].to_vec()),
        (BASE64, vec![standard.clone()]),
        (BASE64URL, vec![url_safe.clone()]),
        (EITHER_BASE64, vec![standard, url_safe]),
    ];
    for (option, tables) in readers {
        for (code, at) in sampled((0..=255).flat_map(|code| [0, 37, 127].map(|at| (code, at)))) {
            let value = tables.iter().find_map(|table| table.iter().position(|&it| it == code));
            let mut text = [b'7'; 128];
            for cpu in every_cpu() {
                text[at] = code;
                let bytes = convert(cpu, option, DECRYPT, &text);
                assert_eq!(bytes[127] == 0, value.is_some(), "{code} at {at}, {cpu:?}");
                text[at] = value.map_or(code, |value| tables[0][value]);
                assert_eq!(bytes, convert(cpu, option, DECRYPT, &text));
            }
        }
    }
}

#[test]
fn a_partial_unit_is_refused() {
    let status = try_convert(every_cpu()[0], HEX, ENCRYPT, &mut [0; 68]);
    assert_eq!(status, Failure::Refused as u32);
}
