//! Every algorithm of the core, with the arguments and the steps that the API gives it.

use fleetcipher_core::frame::step::*;

#[derive(Clone, Copy)]
pub struct Algorithm {
    pub name: &'static str,
    pub family: u32,
    pub id: u32,
    pub key_lengths: &'static [usize],
    pub nonce_lengths: &'static [usize],
    pub tag_lengths: &'static [usize],
    pub options: &'static [u32],
    /// The steps of a whole message in each direction, a call for each entry.
    pub seal: &'static [u32],
    pub open: &'static [u32],
    /// The data is a multiple of this many bytes.
    pub unit: usize,
}

const BEGIN: u32 = KEY | START;

const KEYSTREAM: Algorithm = Algorithm {
    name: "",
    family: 0,
    id: 0,
    key_lengths: &[32],
    nonce_lengths: &[0],
    tag_lengths: &[0],
    options: &[0],
    seal: &[BEGIN | XOR],
    open: &[],
    unit: 1,
};

const MAC: Algorithm =
    Algorithm { tag_lengths: &[16], seal: &[BEGIN | AUTHENTICATE | FINISH], ..KEYSTREAM };

const AEAD: Algorithm = Algorithm {
    seal: &[BEGIN | ABSORB | ENCRYPT | FINISH],
    open: &[BEGIN | ABSORB | DECRYPT | VERIFY],
    ..MAC
};

const ARX: Algorithm = Algorithm { key_lengths: &[16, 32], options: &[8, 12, 20], ..KEYSTREAM };

const AEGIS_128: Algorithm = Algorithm {
    family: 5,
    key_lengths: &[16],
    nonce_lengths: &[16],
    tag_lengths: &[16, 32],
    options: &[1, 2, 4],
    ..AEAD
};
const AEGIS_256: Algorithm =
    Algorithm { id: 1, key_lengths: &[32], nonce_lengths: &[32], ..AEGIS_128 };

const HASH: Algorithm = Algorithm { family: 6, key_lengths: &[0], ..MAC };
const HMAC: Algorithm = Algorithm { id: 1, key_lengths: &[0, 32, 64], ..HASH };

#[rustfmt::skip]
pub const ALGORITHMS: &[Algorithm] = &[
    Algorithm { name: "chacha", family: 1, id: 0, nonce_lengths: &[8, 12, 24], ..ARX },
    Algorithm {
        name: "chacha20poly1305", family: 1, id: 1, nonce_lengths: &[12, 24], options: &[20],
        open: &[BEGIN | ABSORB | AUTHENTICATE | VERIFY | XOR], ..AEAD
    },
    Algorithm { name: "salsa", family: 2, id: 0, nonce_lengths: &[8, 24], ..ARX },
    Algorithm { name: "secretbox", family: 2, id: 1, nonce_lengths: &[24], options: &[20], ..AEAD },
    Algorithm { name: "poly1305", family: 3, id: 0, ..MAC },

    Algorithm { name: "aegis128l", options: &[1], ..AEGIS_128 },
    Algorithm { name: "aegis128x2", options: &[2], ..AEGIS_128 },
    Algorithm { name: "aegis128x4", options: &[4], ..AEGIS_128 },
    Algorithm { name: "aegis128-mac", id: 2, seal: MAC.seal, open: MAC.open, ..AEGIS_128 },
    Algorithm { name: "aegis256", options: &[1], ..AEGIS_256 },
    Algorithm { name: "aegis256x2", options: &[2], ..AEGIS_256 },
    Algorithm { name: "aegis256x4", options: &[4], ..AEGIS_256 },
    Algorithm { name: "aegis256-mac", id: 3, seal: MAC.seal, open: MAC.open, ..AEGIS_256 },

    Algorithm { name: "sha1", options: &[0], tag_lengths: &[20], ..HASH },
    Algorithm { name: "sha256", options: &[2], tag_lengths: &[32], ..HASH },
    Algorithm { name: "sha512", options: &[4], tag_lengths: &[64], ..HASH },
    Algorithm { name: "hmac-sha224", options: &[1], tag_lengths: &[28], ..HMAC },
    Algorithm { name: "hmac-sha384", options: &[3], tag_lengths: &[48], ..HMAC },
];
