//! The release build of the core in a program that needs two system calls and no library, so that
//! one file runs on Linux, under Valgrind, and on the bare processor that Bochs emulates.
//!
//! ```text
//! runner reference COUNT FILTER           each message, and its digest by the portable path
//! runner digests   COUNT FILTER TARGET    the digests by another instruction set, and other routes
//! runner secrets   COUNT FILTER TARGET    under Valgrind: how often a secret steered the processor
//! ```
//!
//! Each algorithm whose name contains `FILTER` gets `COUNT` messages.

#![no_std]
#![no_main]

mod digests;
mod secrets;
mod system;

use fleetcipher_cases::{
    ALGORITHMS, Algorithm, Batch, Choices, Filler, KDFS, Kdf, KdfCase, Message, Route, Target,
};
use system::println;

fn main(mut arguments: impl Iterator<Item = &'static str>) {
    let mut next = || arguments.next().expect("an argument is missing");
    let (command, count, filter) = (next(), next().parse().expect("a count"), next());
    let plan = Plan { count, filter, filler: Filler::default() };
    let mut target = || {
        let name = next();
        let target = Target::ALL.into_iter().find(|target| target.name == name);
        target.filter(Target::is_detected).unwrap_or_else(|| panic!("{name} was not detected"))
    };
    match command {
        "reference" => digests::reference(&plan),
        "digests" => digests::by_target(&plan, target()),
        "secrets" => secrets::run(&plan, target()),
        _ => panic!("there is no command {command}"),
    }
    println!("# end");
}

/// The messages of a run. They are the same in every process.
struct Plan {
    count: usize,
    filter: &'static str,
    filler: Filler,
}

impl Plan {
    fn algorithms(&self) -> impl Iterator<Item = &'static Algorithm> {
        ALGORITHMS.iter().filter(|algorithm| algorithm.name.contains(self.filter))
    }

    fn kdfs(&self) -> impl Iterator<Item = &'static Kdf> {
        KDFS.iter().filter(|kdf| kdf.name.contains(self.filter))
    }

    /// A derivation takes as long as many messages, so there are fewer.
    fn derivations(&self, kdf: &Kdf) -> impl Iterator<Item = KdfCase<'_>> {
        let mut choices = Choices::seeded(kdf.algorithm.into());
        (0..self.count.div_ceil(25)).map(move |_| KdfCase::draw(kdf, &self.filler, &mut choices))
    }

    /// A batch has ten messages on average.
    fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let count = if Batch::NAME.contains(self.filter) { self.count.div_ceil(5) } else { 0 };
        let mut choices = Choices::seeded(0);
        (0..count).map(move |_| Batch::draw(&self.filler, &mut choices))
    }

    /// Half have each length from 0 upward, and half have lengths that are drawn.
    fn messages<'a>(
        &'a self,
        algorithm: &'a Algorithm,
    ) -> impl Iterator<Item = (Message<'a>, Route)> {
        let mut choices = Choices::seeded(u64::from(algorithm.family << 8 | algorithm.id));
        (0..self.count).map(move |index| {
            let length = match index % 2 {
                0 => index / 2 * algorithm.unit % 2100,
                _ => Message::draw_length(&mut choices),
            };
            (
                Message::draw(algorithm, length, &self.filler, &mut choices),
                Route::draw(&mut choices),
            )
        })
    }
}
