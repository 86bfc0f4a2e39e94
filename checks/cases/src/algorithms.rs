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
    /// The steps of a whole message in each direction. With no second direction, `open` is 0.
    pub seal: u32,
    pub open: u32,
    /// The data is a multiple of this many bytes.
    pub unit: usize,
    /// Whether slices of the data, first to last, give what the whole does.
    pub is_sliceable: bool,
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
    seal: BEGIN | XOR,
    open: 0,
    unit: 1,
    is_sliceable: true,
};

const MAC: Algorithm =
    Algorithm { tag_lengths: &[16], seal: BEGIN | AUTHENTICATE | FINISH, ..KEYSTREAM };

const AEAD: Algorithm = Algorithm {
    seal: BEGIN | ABSORB | ENCRYPT | FINISH,
    open: BEGIN | ABSORB | DECRYPT | VERIFY,
    ..MAC
};

const ARX: Algorithm = Algorithm { key_lengths: &[16, 32], options: &[8, 12, 20], ..KEYSTREAM };

const AES: Algorithm =
    Algorithm { family: 4, key_lengths: &[16, 24, 32], nonce_lengths: &[16], ..KEYSTREAM };
const AES_MAC: Algorithm = Algorithm { tag_lengths: &[16], seal: MAC.seal, ..AES };
const ECB: Algorithm = Algorithm { nonce_lengths: &[0], unit: 16, ..AES };
const CFB: Algorithm = Algorithm { seal: BEGIN | ENCRYPT, open: BEGIN | DECRYPT, ..AES };
/// The tag of these two is the nonce with which to carry on.
const FORWARD: Algorithm = Algorithm { seal: BEGIN | ENCRYPT | FINISH, unit: 16, ..AES_MAC };
const INVERSE: Algorithm = Algorithm { seal: BEGIN | DECRYPT | FINISH, ..FORWARD };
const WRAP: Algorithm = Algorithm { nonce_lengths: &[8], tag_lengths: &[8], unit: 8, ..FORWARD };
const GCM: Algorithm = Algorithm { seal: AEAD.seal, open: AEAD.open, ..AES_MAC };
const GHASH: Algorithm = Algorithm { family: 4, key_lengths: &[16], ..MAC };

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

const TEXT: Algorithm =
    Algorithm { family: 8, key_lengths: &[0], unit: 64, is_sliceable: false, ..KEYSTREAM };

#[rustfmt::skip]
pub const ALGORITHMS: &[Algorithm] = &[
    Algorithm { name: "chacha", family: 1, id: 0, nonce_lengths: &[8, 12, 24], ..ARX },
    Algorithm {
        name: "chacha20poly1305", family: 1, id: 1, nonce_lengths: &[12, 24], options: &[20],
        open: BEGIN | ABSORB | AUTHENTICATE | VERIFY | XOR, ..AEAD
    },
    // The pool's jobs open in one pass, since their output is private until the tag has held.
    Algorithm { name: "chacha20poly1305-job", family: 1, id: 1, nonce_lengths: &[12], options: &[20], ..AEAD },
    Algorithm { name: "salsa", family: 2, id: 0, nonce_lengths: &[8, 24], ..ARX },
    Algorithm {
        name: "secretbox", family: 2, id: 1, nonce_lengths: &[24], options: &[20],
        seal: AEAD.seal & !ABSORB, open: AEAD.open & !ABSORB, ..AEAD
    },
    Algorithm { name: "poly1305", family: 3, id: 0, ..MAC },

    Algorithm { name: "ecb-encrypt", id: 0, seal: BEGIN | ENCRYPT, ..ECB },
    Algorithm { name: "ecb-decrypt", id: 1, seal: BEGIN | DECRYPT, ..ECB },
    Algorithm { name: "cbc-encrypt", id: 2, ..FORWARD },
    Algorithm { name: "cbc-mac", id: 2, ..AES_MAC },
    Algorithm { name: "cbc-decrypt", id: 3, ..INVERSE },
    Algorithm { name: "ctr", id: 4, options: &[0, 1, 2], ..AES },
    Algorithm { name: "cfb", id: 5, ..CFB },
    Algorithm { name: "cfb8", id: 6, ..CFB },
    Algorithm { name: "ofb", id: 16, ..CFB },
    Algorithm { name: "xts-encrypt", id: 7, ..FORWARD },
    Algorithm { name: "xts-decrypt", id: 8, ..INVERSE },
    Algorithm { name: "unwrap", id: 9, seal: INVERSE.seal, is_sliceable: false, ..WRAP },
    Algorithm { name: "wrap", id: 10, ..WRAP },
    // A nonce of 16 bytes is the first counter block itself, which can be about to wrap.
    Algorithm { name: "gcm", id: 11, nonce_lengths: &[12, 16], tag_lengths: &[4, 12, 16], ..GCM },
    Algorithm {
        name: "gcm-siv", id: 12, nonce_lengths: &[12],
        seal: BEGIN | ABSORB | AUTHENTICATE | FINISH | XOR, ..GCM
    },
    Algorithm { name: "ghash", id: 13, ..GHASH },
    Algorithm { name: "polyval", id: 14, ..GHASH },
    Algorithm { name: "cmac", id: 15, nonce_lengths: &[0], ..AES_MAC },

    Algorithm { name: "aegis128l", options: &[1], ..AEGIS_128 },
    Algorithm { name: "aegis128x2", options: &[2], ..AEGIS_128 },
    Algorithm { name: "aegis128x4", options: &[4], ..AEGIS_128 },
    Algorithm { name: "aegis128-mac", id: 2, seal: MAC.seal, open: MAC.open, ..AEGIS_128 },
    Algorithm { name: "aegis256", options: &[1], ..AEGIS_256 },
    Algorithm { name: "aegis256x2", options: &[2], ..AEGIS_256 },
    Algorithm { name: "aegis256x4", options: &[4], ..AEGIS_256 },
    Algorithm { name: "aegis256-mac", id: 3, seal: MAC.seal, open: MAC.open, ..AEGIS_256 },

    Algorithm { name: "text-encode", options: &[0, 1, 2], seal: BEGIN | ENCRYPT, ..TEXT },
    Algorithm { name: "text-decode", options: &[0, 1, 2, 3], seal: BEGIN | DECRYPT, ..TEXT },

    Algorithm { name: "sha1", options: &[0], tag_lengths: &[20], ..HASH },
    Algorithm { name: "sha256", options: &[2], tag_lengths: &[32], ..HASH },
    Algorithm { name: "sha512", options: &[4], tag_lengths: &[64], ..HASH },
    Algorithm { name: "hmac-sha224", options: &[1], tag_lengths: &[28], ..HMAC },
    Algorithm { name: "hmac-sha384", options: &[3], tag_lengths: &[48], ..HMAC },
    Algorithm { name: "hmac-blake2b", options: &[5], tag_lengths: &[64], ..HMAC },
    Algorithm {
        name: "blake2b", id: 2, key_lengths: &[0, 1, 32, 64], nonce_lengths: &[0, 32],
        options: &[32, 33, 64], tag_lengths: &[32], ..HASH
    },
    Algorithm {
        name: "hkdf-sha256", family: 6, id: 3, key_lengths: &[32, 64], nonce_lengths: &[0, 23, 64],
        ..KEYSTREAM
    },
];
