//! Times the core's short kernels beside ring, libaegis and Go's `aead/chacha20`, with no
//! JavaScript in between. It needs Go and a C compiler.
//!
//! ```sh
//! cargo run --release --manifest-path bench/kernels/Cargo.toml -- [PART OF A ROW'S NAME]
//! ```
//!
//! Our side is `fleetcipher_core::run`, which includes reading the frame and wiping the state. It
//! leaves out the addon's scrubbing of the stack, which no peer does.

mod measure;
mod ours;
mod peers;

use fleetcipher_core::abi::algorithm::*;
use fleetcipher_core::abi::step::*;
use fleetcipher_core::abi::{family, function};
use fleetcipher_core::cpu::{Cpu, Level};
use fleetcipher_core::frame::Header;
use measure::{Side, compare};

const KEY: [u8; 32] = [1; 32];
const NONCE: [u8; 32] = [2; 32];

struct Row {
    name: &'static str,
    sizes: &'static [usize],
    /// Our call. Its key and nonce are the first bytes of [`KEY`] and [`NONCE`].
    header: Header,
    peer_name: &'static str,
    peer: Box<dyn Side>,
    /// No peer can be capped, so one that uses AVX-512 is no measure of our AVX2.
    peer_uses_avx512: bool,
}

fn header(family: u32, algorithm: u32, steps: u32, option: u32, lengths: [u32; 3]) -> Header {
    let [key_length, nonce_length, tag_length] = lengths;
    let steps = fleetcipher_core::abi::step::KEY | START | steps;
    let blank = Header::default();
    Header { family, algorithm, steps, option, key_length, nonce_length, tag_length, ..blank }
}

fn rows() -> Vec<Row> {
    let aegis = |name, algorithm, degree, peer| {
        let bytes = if algorithm == AEGIS_128 { 16 } else { 32 };
        Row {
            name,
            sizes: &[64, 2048, 16384],
            header: header(family::AEGIS, algorithm, ENCRYPT | FINISH, degree, [bytes, bytes, 16]),
            peer_name: "libaegis",
            peer,
            peer_uses_avx512: degree == 4,
        }
    };
    vec![
        Row {
            name: "ChaCha20",
            sizes: &[64, 128, 256, 512, 1024, 16384],
            header: header(family::CHACHA, CHACHA_STREAM, XOR, 20, [32, 12, 0]),
            peer_name: "aead/chacha20",
            peer: peers::go_chacha20(),
            peer_uses_avx512: false,
        },
        Row {
            name: "ChaCha20-Poly1305",
            sizes: &[64, 128, 256, 384, 512, 768, 1024, 1400, 16384],
            header: header(family::CHACHA, CHACHA_POLY1305, ENCRYPT | FINISH, 20, [32, 12, 16]),
            peer_name: "ring",
            peer: peers::ring_chacha20_poly1305(),
            peer_uses_avx512: false,
        },
        aegis("AEGIS-128L", AEGIS_128, 1, peers::aegis_128l()),
        aegis("AEGIS-128X2", AEGIS_128, 2, peers::aegis_128x2()),
        aegis("AEGIS-128X4", AEGIS_128, 4, peers::aegis_128x4()),
        aegis("AEGIS-256", AEGIS_256, 1, peers::aegis_256()),
        aegis("AEGIS-256X2", AEGIS_256, 2, peers::aegis_256x2()),
        aegis("AEGIS-256X4", AEGIS_256, 4, peers::aegis_256x4()),
        Row {
            name: "SHA-512",
            sizes: &[64, 256, 512, 1024, 2048, 4096, 16384],
            header: header(
                family::HASH,
                DIGEST,
                AUTHENTICATE | FINISH,
                function::SHA512,
                [0, 0, 64],
            ),
            peer_name: "ring",
            peer: peers::ring_sha512(),
            peer_uses_avx512: false,
        },
    ]
}

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let widest = Cpu::detect(Level::Avx512 as u32).level();
    let levels: &[Level] = if widest == Level::Avx512 { &[widest, Level::Avx2] } else { &[widest] };
    for mut row in rows().into_iter().filter(|row| row.name.contains(&filter)) {
        for &level in levels.iter().filter(|&&level| level == widest || !row.peer_uses_avx512) {
            let mut ours = ours::Call::new(Header { level: level as u32, ..row.header });
            println!("{}, {level:?}, beside {}", row.name, row.peer_name);
            for &size in row.sizes {
                let [our_ns, peer_ns, ratio] = compare(&mut ours, &mut *row.peer, size);
                println!("{size:>8} B {our_ns:>8.0} ns {peer_ns:>8.0} ns {ratio:>6.2}");
            }
        }
    }
}
