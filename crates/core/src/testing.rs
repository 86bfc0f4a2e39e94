//! What the unit tests share.

use crate::cpu::{Cpu, Level, feature};
use crate::frame::{Frame, Header};
use bytemuck::Zeroable;

/// Each different way in which this processor can run the kernels, starting with the portable one.
pub fn every_cpu() -> Vec<Cpu> {
    let mut cpus = Vec::new();
    for level in 0..=Level::Avx512 as u32 {
        for unused in [0, feature::IFMA | feature::VAES, feature::VAES | feature::AES] {
            let cpu = Cpu::detect(level).without(unused);
            if !cpus.contains(&cpu) {
                cpus.push(cpu);
            }
        }
    }
    cpus
}

/// All of `cases`. Miri is thousands of times slower, and gets up to three, spread from the first.
pub fn sampled<T>(cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let cases: Vec<T> = cases.into_iter().collect();
    let step = if cfg!(miri) { cases.len().div_ceil(3) | 1 } else { 1 };
    cases.into_iter().step_by(step)
}

/// Repeatable bytes that look random (SplitMix64).
pub fn seeded_bytes(mut seed: u64, length: usize) -> Vec<u8> {
    let mut next = || {
        seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (seed ^ seed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31).to_le_bytes()
    };
    (0..length.div_ceil(8)).flat_map(|_| next()).take(length).collect()
}

pub fn hex(text: &str) -> Vec<u8> {
    let byte = |i| u8::from_str_radix(&text[i..i + 2], 16).unwrap();
    (0..text.len()).step_by(2).map(byte).collect()
}

/// Performs one call on `cpu`, with the lengths of `header` filled in, and returns its status.
/// `data` and `tag` are changed in place.
pub fn call(
    cpu: Cpu,
    header: Header,
    [key, nonce, aad]: [&[u8]; 3],
    data: &mut [u8],
    tag: &mut [u8],
) -> u32 {
    let mut frame = Box::new(Frame::zeroed());
    frame.header = Header {
        key_length: key.len() as u32,
        nonce_length: nonce.len() as u32,
        tag_length: tag.len() as u32,
        aad_length: aad.len() as u32,
        ..header
    };
    frame.key[..key.len()].copy_from_slice(key);
    frame.nonce[..nonce.len()].copy_from_slice(nonce);
    frame.window[..tag.len() + aad.len()].copy_from_slice(&[tag, aad].concat());
    frame.serve(Some(crate::memory::Data::in_place(data)), |call| {
        call.cpu = cpu;
        crate::dispatch(call)
    });
    tag.copy_from_slice(&frame.window[..tag.len()]);
    frame.header.status
}
