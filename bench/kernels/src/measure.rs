//! The method of `bench/measure.js`: two sides take turns in short slices, and the result is the
//! median of the ratios of neighbouring slices.

use std::hint::black_box;
use std::time::Instant;

const SLICE_NS: f64 = 1e6;
const PAIRS: usize = 21;

/// One of the two that are compared.
pub trait Side {
    /// Returns the nanoseconds that each of `calls` took on `size` bytes. With one call, the bytes
    /// are what it made of a message of zeros: the ciphertext, and then the tag or digest.
    fn time(&mut self, size: usize, calls: usize) -> (f64, Vec<u8>);
}

/// Times `work`, which changes a message in place and returns a tag.
pub fn time_in_place<Tag: AsRef<[u8]>>(
    size: usize,
    calls: usize,
    mut work: impl FnMut(&mut [u8]) -> Tag,
) -> (f64, Vec<u8>) {
    let mut memory = vec![0; size + 63];
    let start = memory.as_ptr().align_offset(64);
    let message = &mut memory[start..][..size];
    let began = Instant::now();
    for _ in 1..calls {
        black_box(work(black_box(message)));
    }
    let tag = work(message);
    (began.elapsed().as_nanos() as f64 / calls as f64, [message, tag.as_ref()].concat())
}

/// The nanoseconds of a call on each side, and our speed as a multiple of the peer's.
pub fn compare(ours: &mut dyn Side, peer: &mut dyn Side, size: usize) -> [f64; 3] {
    assert!(ours.time(size, 1).1 == peer.time(size, 1).1, "the peer gives other bytes");
    let calls = (SLICE_NS / peer.time(size, 100).0).ceil() as usize;
    let pairs: Vec<[f64; 3]> = (0..PAIRS)
        .map(|_| {
            let (our_ns, peer_ns) = (ours.time(size, calls).0, peer.time(size, calls).0);
            [our_ns, peer_ns, peer_ns / our_ns]
        })
        .collect();
    std::array::from_fn(|i| median(pairs.iter().map(|pair| pair[i]).collect()))
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
