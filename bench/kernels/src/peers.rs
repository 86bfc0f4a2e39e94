//! The peers. Like our side, each sets up its key in every call.

use crate::measure::{Side, time_in_place};
use crate::{KEY, NONCE};
use ring::{aead, digest};
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

/// A function that changes a message in place and returns a tag.
struct InPlace<F>(F);

impl<Tag: AsRef<[u8]>, F: FnMut(&mut [u8]) -> Tag> Side for InPlace<F> {
    fn time(&mut self, size: usize, calls: usize) -> (f64, Vec<u8>) {
        time_in_place(size, calls, &mut self.0)
    }
}

fn first<const N: usize>(bytes: &[u8; 32]) -> &[u8; N] {
    black_box(bytes).first_chunk().unwrap()
}

pub fn ring_chacha20_poly1305() -> Box<dyn Side> {
    Box::new(InPlace(|message: &mut [u8]| {
        let key = aead::UnboundKey::new(&aead::CHACHA20_POLY1305, first::<32>(&KEY)).unwrap();
        let nonce = aead::Nonce::assume_unique_for_key(*first(&NONCE));
        let key = aead::LessSafeKey::new(key);
        key.seal_in_place_separate_tag(nonce, aead::Aad::empty(), message).unwrap()
    }))
}

pub fn ring_sha512() -> Box<dyn Side> {
    Box::new(InPlace(|message: &mut [u8]| digest::digest(&digest::SHA512, message)))
}

macro_rules! libaegis {
    ($($name:ident: $cipher:ty,)*) => {$(
        pub fn $name() -> Box<dyn Side> {
            Box::new(InPlace(|message: &mut [u8]| {
                <$cipher>::new(first(&KEY), first(&NONCE)).encrypt_in_place(message, &[])
            }))
        }
    )*};
}

libaegis! {
    aegis_128l: aegis::aegis128l::Aegis128L<16>,
    aegis_128x2: aegis::aegis128x2::Aegis128X2<16>,
    aegis_128x4: aegis::aegis128x4::Aegis128X4<16>,
    aegis_256: aegis::aegis256::Aegis256<16>,
    aegis_256x2: aegis::aegis256x2::Aegis256X2<16>,
    aegis_256x4: aegis::aegis256x4::Aegis256X4<16>,
}

/// The program in `go/`, which times itself. It ends when its input closes.
struct Go(Child);

pub fn go_chacha20() -> Box<dyn Side> {
    let mut command = Command::new("go");
    command.args(["run", "."]).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/go"));
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    Box::new(Go(child.expect("this benchmark needs Go, from https://go.dev")))
}

impl Side for Go {
    fn time(&mut self, size: usize, calls: usize) -> (f64, Vec<u8>) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{size} {calls}").unwrap();
        let mut answer = String::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        let (ns, hex) = answer.trim().split_once(' ').expect("the Go program gave no answer");
        let byte = |i: usize| u8::from_str_radix(&hex[2 * i..][..2], 16).unwrap();
        (ns.parse::<f64>().unwrap() / calls as f64, (0..size).map(byte).collect())
    }
}
