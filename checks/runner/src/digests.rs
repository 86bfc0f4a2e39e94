//! The two sides that `emulate.js` compares, a line for each message.

use crate::{Plan, println};
use fleetcipher_cases::{ALGORITHMS, Algorithm, Caller, Route, Target};
use fleetcipher_core::frame::Frame;
use fleetcipher_core::memory::Data;

pub fn reference(plan: &Plan) {
    let mut caller = Caller::new(&fleetcipher_core::run);
    let mut print = |algorithm| {
        for (message, route) in plan.messages(algorithm) {
            let digest = caller.digest(&message, Target::PORTABLE, Route::WHOLE);
            println!("{digest:016x} {message}, {route:?}");
        }
    };
    println!("# core");
    own_kernels(plan).for_each(&mut print);
    for kdf in plan.kdfs() {
        for case in plan.derivations(kdf) {
            println!("{:016x} {}: {case}", case.plain().digest(Target::PORTABLE), kdf.name);
        }
    }
    for batch in plan.batches() {
        println!("{:016x} {batch}", batch.digest(&fleetcipher_core::run, Target::PORTABLE));
    }
    println!("# control");
    print(&ALGORITHMS[0]);
}

pub fn by_target(plan: &Plan, target: Target) {
    let print = |caller: &mut Caller, algorithm| {
        for (message, route) in plan.messages(algorithm) {
            println!("{:016x}", caller.digest(&message, target, route));
        }
    };
    let mut caller = Caller::new(&fleetcipher_core::run);
    println!("# core");
    own_kernels(plan).for_each(|algorithm| print(&mut caller, algorithm));
    for case in plan.kdfs().flat_map(|kdf| plan.derivations(kdf)) {
        println!("{:016x}", case.digest(target));
    }
    for batch in plan.batches() {
        println!("{:016x}", batch.digest(&fleetcipher_core::run, target));
    }
    println!("# control");
    print(&mut Caller::new(&lose_last_byte), &ALGORITHMS[0]);
}

/// SHA-1 is RustCrypto's alone and ignores the target. Bochs 2.7 also gets `SHA1RNDS4` wrong.
fn own_kernels(plan: &Plan) -> impl Iterator<Item = &'static Algorithm> {
    plan.algorithms().filter(|algorithm| algorithm.name != "sha1")
}

/// The control: an engine whose tail goes wrong when it is one byte short of a block.
fn lose_last_byte(frame: &mut Frame, data: Option<Data>) {
    let data =
        data.map(|mut data| data.take_up_to(data.len() - usize::from(data.len() % 64 == 63)));
    fleetcipher_core::run(frame, data);
}
