//! Writes the numbers as TypeScript.

use super::{ALGORITHMS, Abilities, FUNCTIONS, GROUPS, abilities};
use crate::cipher::MAX_TAG_BYTES;
use crate::cpu::Level;
use crate::frame::{Failure, Frame, Header, JobRequest, WINDOW_BYTES};
use crate::kdf::Request;
use core::mem::offset_of;

type Comment = &'static [&'static str];
pub type Group = (Comment, &'static [(Comment, &'static str, u32)]);

macro_rules! offsets {
    ($prefix:literal, $type:ty: $($field:ident)*) => {
        [$((format!("{}{}_AT", $prefix, stringify!($field).to_uppercase()), offset_of!($type, $field))),*]
    };
}

fn section(about: &str, numbers: impl IntoIterator<Item = (String, usize)>) -> String {
    let lines =
        numbers.into_iter().map(|(name, value)| format!("export const {name} = {value};\n"));
    format!("\n// {about}\n{}", lines.collect::<String>())
}

fn layout() -> String {
    let named = |(name, value): (&str, usize)| (name.to_owned(), value);
    let frame = [
        ("KEY_AT", offset_of!(Frame, key)),
        ("NONCE_AT", offset_of!(Frame, nonce)),
        ("STATE_AT", offset_of!(Frame, state)),
        ("WINDOW_AT", offset_of!(Frame, window)),
        ("FRAME_BYTES", size_of::<Frame>()),
    ];
    let room = [("WINDOW_ROOM", WINDOW_BYTES - MAX_TAG_BYTES)];
    let header = offsets!("", Header:
        family algorithm steps level key_length nonce_length option counter
        data_length tag_length aad_length tag_first state_length status
    );
    let job = offsets!("JOB_", JobRequest:
        nonce threads wipes_input chunk_length counter_end is_cancelled first_forged
    );
    let job = job.into_iter().chain([named(("JOB_STATE_AT", size_of::<JobRequest>()))]);
    let request = [
        ("REQUEST_ALGORITHM_AT", offset_of!(Request, algorithm)),
        ("REQUEST_LEVEL_AT", offset_of!(Request, level)),
        ("REQUEST_THREADS_AT", offset_of!(Request, threads)),
        ("REQUEST_KEY_LENGTH_AT", offset_of!(Request, key_length)),
        ("REQUEST_COSTS_AT", offset_of!(Request, costs)),
        ("REQUEST_INPUT_LENGTHS_AT", offset_of!(Request, input_lengths)),
        ("REQUEST_INPUTS_AT", size_of::<Request>()),
    ];
    let failures = [
        ("FORGED", Failure::Forged as usize),
        ("REFUSED", Failure::Refused as usize),
        ("OUT_OF_MEMORY", Failure::OutOfMemory as usize),
    ];
    [
        section("The byte offsets of a frame's parts.", frame.map(named)),
        section(
            "The most data and associated data that fit beside the longest tag.",
            room.map(named),
        ),
        section("The byte offsets of the header's 32-bit fields.", header),
        section("The byte offsets in the request of a job, which begins with a header.", job),
        section("The byte offsets in the request of a password KDF.", request.map(named)),
        section("The statuses of a call that did not succeed.", failures.map(named)),
    ]
    .concat()
}

fn levels() -> String {
    let levels = [Level::Portable, Level::Neon, Level::Sse, Level::Avx2, Level::Avx512];
    assert!(levels.iter().enumerate().all(|(i, &level)| level as usize == i));
    let names = levels.map(|level| format!("'{level:?}'").to_lowercase()).join(", ");
    format!(
        "\n/** The instruction sets, by their level. */\nexport const ISA_NAMES: string[] = [{names}];\n"
    )
}

fn groups() -> String {
    let mut text = String::new();
    for (about, numbers) in GROUPS {
        text += &format!("\n//{}\n", about.concat());
        for (doc, name, value) in *numbers {
            if !doc.is_empty() {
                text += &format!("/**{} */\n", doc.concat());
            }
            text += &format!("export const {name} = {value};\n");
        }
    }
    text
}

const DEFINITION: &str = "
/** An algorithm's numbers, and what a call may ask of it. */
export interface Definition {
  readonly family: number;
  readonly id: number;
  readonly steps: number;
  readonly maxTag: number;
}

";

fn definitions() -> String {
    let lines = ALGORITHMS.iter().map(|&(name, family, id)| {
        let Abilities { steps, max_tag_bytes } = abilities(family, id).unwrap();
        let fields = format!("family: {family}, id: {id}, steps: {steps}, maxTag: {max_tag_bytes}");
        format!("export const {name}: Definition = {{ {fields} }};\n")
    });
    DEFINITION.to_owned() + &lines.collect::<String>()
}

const HASH_DEFINITION: &str = "
/** A hash function. Its `id` is the option of `DIGEST` and `HMAC`. */
export interface HashDefinition {
  readonly id: number;
  readonly outputLen: number;
  readonly blockLen: number;
  /** Whether the core has PBKDF2 over it. */
  readonly hasPbkdf2?: boolean;
}

";

fn hash_definitions() -> String {
    let lines = FUNCTIONS.iter().map(|&(name, id, has_pbkdf2)| {
        let hash = &crate::hash::FUNCTIONS[id as usize];
        let sizes = format!("outputLen: {}, blockLen: {}", hash.output_bytes, hash.block_bytes);
        let fields = format!("id: {id}, {sizes}, hasPbkdf2: {has_pbkdf2}");
        format!("export const {name}: HashDefinition = {{ {fields} }};\n")
    });
    HASH_DEFINITION.to_owned() + &lines.collect::<String>()
}

fn source() -> String {
    let notice = "// Written by `npm run abi` from `crates/core/src/abi/`. Make changes there.\n";
    [notice, &layout(), &levels(), &groups(), &definitions(), &hash_definitions()].concat()
}

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../src/engine/abi.ts");

#[test]
#[cfg_attr(miri, ignore = "Miri opens no files")]
fn is_current() {
    let written = std::fs::read_to_string(PATH).unwrap();
    assert!(written.lines().eq(source().lines()), "src/engine/abi.ts is stale: run `npm run abi`");
}

#[test]
#[ignore = "this is `npm run abi`"]
fn write() {
    std::fs::write(PATH, source()).unwrap();
}
