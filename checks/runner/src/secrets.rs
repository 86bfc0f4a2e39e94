//! Constant time, by Langley's ctgrind method. Memcheck reports each branch and each address that
//! depends on undefined memory, so everything secret is declared undefined for the length of a call.

use crate::{Plan, println};
use core::cell::Cell;
use core::hint::black_box;
use fleetcipher_cases::{Batch, Caller, Choices, Engine, KDFS, KdfCase, Message, Route, Target};
use fleetcipher_core::frame::{Frame, step};
use fleetcipher_core::kdf::Budget;
use fleetcipher_core::many::table::Entry;
use fleetcipher_core::memory::Data;

/// The families of ChaCha and Salsa. Elsewhere the nonce's field can hold a secret: the chaining
/// value of a MAC, a GCM counter that is a hash under the key, or the second half of an HMAC key.
const PUBLIC_NONCES: [u32; 2] = [1, 2];

/// Prints, for each algorithm, how many reports were not the verdict on a tag.
pub fn run(plan: &Plan, target: Target) {
    assert!(request(RUNNING_ON_VALGRIND, 0, 0) != 0, "this command needs Valgrind");
    println!("# core");
    for algorithm in plan.algorithms() {
        let leaks = count_leaks(&fleetcipher_core::run, target, plan.messages(algorithm));
        println!("{leaks} {}", algorithm.name);
    }
    for kdf in plan.kdfs() {
        let leaks = plan.derivations(kdf).map(|mut case| {
            let (costs, microseconds) =
                kdf.independent_start.unwrap_or((case.request.costs, u32::MAX));
            case.request.costs = costs;
            count_kdf_leaks(case, target, microseconds)
        });
        println!("{} {}", leaks.sum::<usize>(), kdf.name);
    }
    if plan.batches().next().is_some() {
        let leaks = count_batch_leaks(&fleetcipher_core::run, target, plan.batches());
        println!("{leaks} {}", Batch::NAME);
    }
    println!("# control");
    let aead = &fleetcipher_cases::ALGORITHMS[1];
    let controls: [(Engine, _); 3] = [
        (&table_lookup, "table lookup by a byte of the key"),
        (&branch_on_data, "branch on a byte of the data"),
        (&early_exit, "tag comparison that exits early"),
    ];
    for (engine, name) in controls {
        println!("{} {name}", count_leaks(engine, target, plan.messages(aead).take(8)));
    }
    let batch = Batch::draw(&plan.filler, &mut Choices::seeded(0));
    let leaks = count_batch_leaks(&branch_on_request, target, [batch].into_iter());
    println!("{leaks} branch on a byte of a batch");
    // Two microseconds later each reads at a secret address, which must be caught. That shows that
    // the runs above covered nearly all of its work before that read.
    for kdf in KDFS {
        let Some((costs, microseconds)) = kdf.independent_start else { continue };
        let mut case = plan.derivations(kdf).next().expect("a count above 0");
        case.request.costs = costs;
        let leaks = count_kdf_leaks(case, target, microseconds + 2);
        println!("{leaks} the secret addresses of {}", kdf.name);
    }
}

/// In the first `microseconds` of work.
fn count_kdf_leaks(case: KdfCase, target: Target, microseconds: u32) -> usize {
    let before = request(COUNT_ERRORS, 0, 0);
    declare(UNDEFINED, case.inputs);
    black_box(case.begin(target, |derivation| {
        derivation.advance(&mut Budget::new(microseconds));
    }));
    declare(DEFINED, case.inputs);
    request(COUNT_ERRORS, 0, 0) - before
}

fn count_leaks<'a>(
    engine: Engine,
    target: Target,
    messages: impl Iterator<Item = (Message<'a>, Route)>,
) -> usize {
    let leaks = Cell::new(0);
    let watched = |frame: &mut Frame, data: Option<Data>| {
        let header = frame.header;
        let in_window = (header.data_length + header.tag_length + header.aad_length) as usize;
        declare(UNDEFINED, &frame.key);
        declare(
            if PUBLIC_NONCES.contains(&header.family) { DEFINED } else { UNDEFINED },
            &frame.nonce,
        );
        // A state is undefined where it was made from those, and `JOIN` has one in the window.
        if header.steps & step::JOIN == 0 {
            declare(UNDEFINED, &frame.window[..in_window]);
        }

        let before = request(COUNT_ERRORS, 0, 0);
        engine(frame, data);
        // Whether a tag held is public, and exactly one branch acts on it.
        let verdicts = usize::from(header.steps & step::VERIFY != 0);
        leaks.set(leaks.get() + (request(COUNT_ERRORS, 0, 0) - before).abs_diff(verdicts));
        declare(DEFINED, &frame.header.status);
    };
    let mut caller = Caller::new(&watched);
    for (message, route) in messages {
        // Copies inherit this, so it covers data outside the frame.
        declare(UNDEFINED, message.data);
        black_box(caller.digest(&message, target, route));
        declare(DEFINED, message.data);
    }
    leaks.get()
}

/// Only the table, which holds lengths and offsets, is public.
fn count_batch_leaks<'a>(
    engine: Engine,
    target: Target,
    batches: impl Iterator<Item = Batch<'a>>,
) -> usize {
    let leaks = Cell::new(0);
    let watched = |frame: &mut Frame, data: Option<Data>| {
        let header = frame.header;
        let bytes = &frame.window[header.data_length as usize..][..header.aad_length as usize];
        declare(UNDEFINED, &frame.key);
        declare(UNDEFINED, &bytes[header.option as usize * size_of::<Entry>()..]);

        let before = request(COUNT_ERRORS, 0, 0);
        engine(frame, data);
        // Whether all the tags held is public. One branch acts on it: the core's, or else this one.
        if frame.header.status != 0 {
            black_box(&mut *frame);
        }
        let verdicts = usize::from(header.steps & step::DECRYPT != 0);
        leaks.set(leaks.get() + (request(COUNT_ERRORS, 0, 0) - before).abs_diff(verdicts));
        declare(DEFINED, frame);
    };
    batches.for_each(|batch| _ = black_box(batch.digest(&watched, target)));
    leaks.get()
}

fn branch_on_request(frame: &mut Frame, data: Option<Data>) {
    if frame.window[(frame.header.data_length + frame.header.aad_length) as usize - 1] == 0 {
        black_box(&mut *frame);
    }
    fleetcipher_core::run(frame, data);
}

fn table_lookup(frame: &mut Frame, data: Option<Data>) {
    black_box(black_box(&[0u8; 256])[usize::from(frame.key[0])]);
    fleetcipher_core::run(frame, data);
}

fn branch_on_data(frame: &mut Frame, data: Option<Data>) {
    if data.as_ref().is_some_and(|data| !data.is_empty() && data.read::<u8>(0) == 0) {
        black_box(&mut *frame);
    }
    fleetcipher_core::run(frame, data);
}

fn early_exit(frame: &mut Frame, data: Option<Data>) {
    let Frame { header, window, .. } = &*frame;
    if header.steps & step::VERIFY != 0 {
        let tag = &window[header.data_length as usize..][..header.tag_length as usize];
        black_box(tag.iter().all(|byte| black_box(*byte) == *byte));
    }
    fleetcipher_core::run(frame, data);
}

// The client requests of `valgrind.h` and `memcheck.h`.
const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const UNDEFINED: usize = 0x4d43_0001;
const DEFINED: usize = 0x4d43_0002;

fn declare<T: ?Sized>(kind: usize, value: &T) {
    request(kind, (&raw const *value).cast::<u8>().expose_provenance(), size_of_val(value));
}

fn request(code: usize, first: usize, second: usize) -> usize {
    let (arguments, mut result) = ([code, first, second, 0, 0, 0], 0);
    // SAFETY: the rotations add up to two whole turns, so on a processor this changes only flags.
    // Valgrind recognises it, reads the arguments, and answers in the register of `result`.
    unsafe {
        #[cfg(target_arch = "arm")]
        core::arch::asm!(
            "ror r12, r12, #3", "ror r12, r12, #13", "ror r12, r12, #29", "ror r12, r12, #19",
            "orr r10, r10, r10", in("r4") &arguments, inout("r3") result,
        );
        #[cfg(target_arch = "x86_64")]
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &arguments, inout("rdx") result,
        );
    }
    result
}
