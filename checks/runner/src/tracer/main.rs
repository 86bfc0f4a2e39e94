//! Calls a release addon with different secrets, and compares the traces that it leaves.
//! `checks/machine.js` joins this program to the addon, and adds the probes that write a trace.
//!
//! ```text
//! tracer COUNT FILTER TARGET
//! ```
//!
//! Each algorithm whose name contains `FILTER` gets `COUNT` messages. A line for each case has the
//! length of its trace, the address at which the traces first differ or else 0, and what it was.

#![no_std]
#![no_main]

mod addon;
mod controls;
mod host;
mod pool;
mod space;
#[path = "../system.rs"]
mod system;
mod trace;

use addon::Addon;
use core::cell::RefCell;
use core::fmt::Display;
use fleetcipher_cases::{
    ALGORITHMS, Algorithm, Batch, Caller, Choices, Engine, Filler, KDFS, Kdf, KdfCase, Message,
    Route, Target,
};
use fleetcipher_core::abi::{family, kdf};
use fleetcipher_core::frame::step;
use system::println;

fn main(mut arguments: impl Iterator<Item = &'static str>) {
    let mut next = || arguments.next().expect("an argument is missing");
    let (count, filter, name): (u64, _, _) = (next().parse().expect("a count"), next(), next());
    let target = Target::ALL.into_iter().find(|target| target.name == name).expect("a target");
    host::pretend(target);
    assert!(target.is_detected(), "{name} was not detected");

    let mut random = Choices::seeded(1);
    let secrets = [
        // Random bytes with runs of ones and zeros.
        Filler::default(),
        Filler::with(|bytes| bytes.fill(0)),
        Filler::with(|bytes| bytes.fill(0xff)),
        Filler::with(|bytes| random.fill(bytes)),
    ];
    let check = Check { addon: Addon::register(), target, secrets };
    let engine: Engine = &|frame, data| check.addon.run(frame, data);

    println!("# core");
    let is_due = |family, name: &str| match filter {
        "" => is_own(target, family),
        _ => name.contains(filter),
    };
    for algorithm in ALGORITHMS.iter().filter(|it| is_due(it.family, it.name)) {
        check.messages(engine, algorithm, count, algorithm.name);
    }
    for name in pool::ALGORITHMS {
        let algorithm = ALGORITHMS.iter().find(|it| it.name == name).expect("an algorithm");
        if is_due(algorithm.family, "pool") {
            pool::run(&check, algorithm);
        }
    }
    if is_due(family::MANY, Batch::NAME) {
        (0..count.div_ceil(3)).for_each(|seed| check.batch(engine, seed));
    }
    for kdf in KDFS.iter().filter(|kdf| is_due(family::HASH, kdf.name)) {
        match kdf.independent_start {
            Some((costs, microseconds)) => check.derivation(kdf, costs, microseconds),
            // With each hash function.
            None if kdf.algorithm == kdf::PBKDF2 => {
                (0..5).for_each(|function| check.derivation(kdf, [function, 3, 0, 0], u32::MAX));
            }
            None => {
                check.derivation(kdf, [2, 16, 2, 0x13], u32::MAX);
                check.derivation(kdf, [1, 8, 1, 0x10], u32::MAX);
            }
        }
    }
    println!("# coverage");
    trace::visited().for_each(|address| println!("{address:x}"));

    println!("# control");
    controls::run(&check);
    println!("# end");
}

/// Whether to trace `family` on `target`. Stepping is slow, so two targets leave out the families
/// whose kernels another target runs too. The KDFs go with the hashes.
fn is_own(target: Target, family: u32) -> bool {
    match target.name {
        "avx2+vaes" => [family::AES, family::AEGIS].contains(&family),
        "avx512+aes" => family != family::HASH,
        _ => true,
    }
}

/// A case is drawn once from each of the `secrets`, by the same choices. So it has the same lengths,
/// options and route each time, and other bytes.
struct Check {
    addon: Addon,
    target: Target,
    secrets: [Filler; 4],
}

impl Check {
    fn compare(&self, name: impl Display, case: &dyn Fn(&Filler)) {
        let (length, difference) = trace::compare(&self.secrets, case);
        println!("{length} {:x} {name}", difference.unwrap_or(0));
    }

    fn messages(&self, engine: Engine, algorithm: &Algorithm, count: u64, name: &str) {
        let caller = RefCell::new(Caller::new(engine));
        for index in 0..count {
            let (public, route) = draw(algorithm, index, &self.secrets[0]);
            self.compare(format_args!("{name} ({public}, {route:?})"), &|secret| {
                let (mut message, _) = draw(algorithm, index, secret);
                // Elsewhere the nonce's field can hold a secret, such as the chaining value of a MAC.
                if [family::CHACHA, family::SALSA].contains(&algorithm.family) {
                    message.nonce = public.nonce;
                } else if !core::ptr::eq(secret, &self.secrets[0]) {
                    message.nonce.copy_from_slice(secret.take(&mut Choices::seeded(index), 64));
                }
                let mut caller = caller.borrow_mut();
                caller.digest(&message, self.target, route);
                // Whether a tag holds is public. Where it differs is not.
                if algorithm.open & step::VERIFY != 0 && index % 4 == 0 {
                    caller.forge(&message, secret.take(&mut Choices::seeded(index), 1)[0].into());
                }
            });
        }
    }

    fn batch(&self, engine: Engine, seed: u64) {
        let draw = |secret| Batch::draw(secret, &mut Choices::seeded(seed));
        self.compare(format_args!("{} ({})", Batch::NAME, draw(&self.secrets[0])), &|secret| {
            Batch::draw(secret, &mut Choices::seeded(seed)).digest(engine, self.target);
        });
    }

    /// The first `microseconds` of work.
    fn derivation(&self, kdf: &Kdf, costs: [u32; 4], microseconds: u32) {
        self.compare(format_args!("{} ({costs:?})", kdf.name), &|secret| {
            let KdfCase { mut request, inputs, .. } =
                KdfCase::draw(kdf, secret, &mut Choices::seeded(costs[0].into()));
            (request.costs, request.level) = (costs, self.target.level());
            self.addon.derive(request, inputs, microseconds);
        });
    }
}

/// Every other message is short, since the kernels for those are many and each takes little time.
fn draw<'a>(algorithm: &'a Algorithm, index: u64, filler: &'a Filler) -> (Message<'a>, Route) {
    let seed = u64::from(algorithm.family << 8 | algorithm.id) << 32 | index;
    let choices = &mut Choices::seeded(seed);
    // A hash takes many steps, so only one message is for its kernel of long messages.
    let is_long_hash = algorithm.family == family::HASH && index == 1;
    let length = match index % 2 {
        // A block for each byte.
        _ if algorithm.name == "cfb8" => choices.below(70),
        0 => choices.below(300),
        _ if is_long_hash => 4500,
        _ if algorithm.family == family::HASH => choices.below(1200),
        _ => Message::draw_length(choices),
    };
    let message = Message::draw(algorithm, length, filler, choices);
    let route = if is_long_hash { Route::WHOLE } else { Route::draw(choices) };
    (Message { forged_tag: None, ..message }, route)
}
