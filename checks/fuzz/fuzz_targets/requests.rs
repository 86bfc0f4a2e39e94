//! No request makes a password KDF panic, and every instruction set, with any pauses, gives what
//! the portable path does.

#![no_main]

use bytemuck::Zeroable;
use fleetcipher_cases::{BCRYPT_KDF, Choices, Filler, KDFS, KdfCase, Target};
use fleetcipher_core::kdf::{Budget, Derivation, Line, Plan};
use std::sync::LazyLock;

static FILLER: LazyLock<Filler> = LazyLock::new(Filler::default);
static IS_CONTROL: LazyLock<bool> = LazyLock::new(|| std::env::var_os("FUZZ_CONTROL").is_some());

const EDGES: [u32; 8] = [0, 1, 31, 32, 1 << 24, 1 << 29, 1 << 31, u32::MAX];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut choices = Choices::dictated(input);
    let kdf = choices.pick(&[KDFS, &[BCRYPT_KDF]].concat());
    let case = KdfCase::draw(&kdf, &FILLER, &mut choices);
    let expected = case.plain().digest(Target::PORTABLE);
    for target in Target::ALL.into_iter().filter(Target::is_detected) {
        let mut paced = case;
        // The control gives a shorter key where the work is shared out.
        if *IS_CONTROL && case.request.threads > 1 {
            paced.request.key_length = 4;
        }
        assert!(paced.digest(target) == expected, "{} differs on {case}", target.name);
    }

    let mut words: [u32; 12] = bytemuck::cast(case.request);
    for _ in 0..=choices.below(3) {
        words[choices.below(12)] = choices.pick(&EDGES);
    }
    start([bytemuck::bytes_of(&words), case.inputs].concat());
});

/// Does the first of the work of a request that is valid and small, and then abandons it.
fn start(mut request: Vec<u8>) {
    let Ok(plan) = Plan::new(&request) else { return };
    if plan.lines().max(plan.key_bytes()) < 1 << 14 {
        let (mut key, mut work) = (vec![0; plan.key_bytes()], vec![Line::zeroed(); plan.lines()]);
        let derivation = Derivation::new(plan, &mut request, &mut key, &mut work);
        derivation.advance(&mut Budget::new(60));
        derivation.wipe_now();
    }
}
