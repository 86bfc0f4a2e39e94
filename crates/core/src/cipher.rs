//! The shape of every algorithm, and the one driver that takes it through a call's steps.
//!
//! A message can be done in one call or in many. Between calls the state goes to JavaScript as
//! bytes, so it may come back as any bytes at all: no value of it may cause a panic. Of the calls
//! that make up one step, all but the last pass a multiple of 128 bytes, or of the algorithm's
//! block if that is smaller.

use crate::frame::{Call, Failure, Outcome, Params, STATE_BYTES, step};
use crate::memory::{Data, Input, equal};
use bytemuck::Pod;

/// The longest tag or digest.
pub const MAX_TAG_BYTES: usize = 64;

/// An algorithm's state. A step that it does not have is an error.
pub trait Cipher: Pod {
    /// What the steps need to know of the processor: a [`crate::cpu::Cpu`] or a token from it.
    type Isa: Copy;

    /// How much of the state, from its start, `set_key` fills. That much is an expanded key.
    const KEY_BYTES: usize;

    fn set_key(&mut self, isa: Self::Isa, params: &Params) -> Outcome;

    /// Begins a message. `tag` has the length asked for and, when decrypting, the claimed value.
    fn start(&mut self, _isa: Self::Isa, _params: &Params, _tag: &[u8]) -> Outcome {
        Ok(())
    }

    /// Takes in associated data.
    fn absorb(&mut self, _isa: Self::Isa, _aad: Input) -> Outcome {
        Err(Failure::Refused)
    }

    /// Moves the keystream on by `offset` bytes, a multiple of 16, and sets the sum to zero.
    fn seek(&mut self, _isa: Self::Isa, _offset: u64) -> Outcome {
        Err(Failure::Refused)
    }

    /// Adds to the sum the `length` bytes that `part` has taken in since its `seek`.
    fn join(&mut self, _isa: Self::Isa, _part: &Self, _length: u64) -> Outcome {
        Err(Failure::Refused)
    }

    /// Takes the data into the tag, and writes nothing.
    fn authenticate(&mut self, _isa: Self::Isa, _data: Input) -> Outcome {
        Err(Failure::Refused)
    }

    fn encrypt(&mut self, _isa: Self::Isa, _data: Data) -> Outcome {
        Err(Failure::Refused)
    }

    fn decrypt(&mut self, _isa: Self::Isa, _data: Data) -> Outcome {
        Err(Failure::Refused)
    }

    /// Writes a tag of `length` bytes to the start of `tag`.
    fn finish(
        &mut self,
        _isa: Self::Isa,
        _length: usize,
        _tag: &mut [u8; MAX_TAG_BYTES],
    ) -> Outcome {
        Err(Failure::Refused)
    }

    /// Applies the keystream and leaves the tag alone.
    fn xor(&mut self, _isa: Self::Isa, _data: Data) -> Outcome {
        Err(Failure::Refused)
    }
}

/// Runs the steps of `call`, then wipes the state unless the call succeeded and asked to keep it.
///
/// This inlines, so that a family can run a whole call inside one `vectorize`.
#[inline(always)]
pub fn drive<C: Cipher>(isa: C::Isa, call: &mut Call) -> Outcome {
    const { assert!(size_of::<C>() <= STATE_BYTES && align_of::<C>() <= 8) };
    let Call { steps, params, state, aad, data, tag, state_length, .. } = call;
    let bytes = &mut bytemuck::bytes_of_mut(*state)[..size_of::<C>()];
    let state: &mut C = bytemuck::try_from_bytes_mut(bytes).or(Err(Failure::Refused))?;

    let outcome = run_steps(state, isa, *steps, params, aad, data.reborrow(), tag);
    if *steps & step::KEEP == 0 || outcome.is_err() {
        *state = C::zeroed();
    }
    let key_only = *steps == step::KEY | step::KEEP;
    **state_length = if key_only { C::KEY_BYTES } else { size_of::<C>() } as u32;
    outcome
}

#[inline(always)]
fn run_steps<C: Cipher>(
    state: &mut C,
    isa: C::Isa,
    steps: u32,
    params: &Params,
    aad: &[u8],
    mut data: Data,
    tag: &mut [u8],
) -> Outcome {
    if steps & step::KEY != 0 {
        state.set_key(isa, params)?;
    }
    if steps & step::START != 0 {
        state.start(isa, params, tag)?;
    }
    if steps & step::ABSORB != 0 && !aad.is_empty() {
        state.absorb(isa, Input::new(aad))?;
    }
    if steps & (step::SEEK | step::JOIN) != 0 {
        run_part_steps(state, isa, steps, params.counter, aad)?;
    }
    if steps & step::AUTHENTICATE != 0 {
        state.authenticate(isa, data.input())?;
    }
    if steps & step::ENCRYPT != 0 {
        state.encrypt(isa, data.reborrow())?;
    }
    if steps & step::DECRYPT != 0 {
        state.decrypt(isa, data.reborrow())?;
    }
    if steps & (step::FINISH | step::VERIFY) != 0 {
        let mut computed = [0; MAX_TAG_BYTES];
        state.finish(isa, tag.len(), &mut computed)?;
        let computed = computed.get(..tag.len()).ok_or(Failure::Refused)?;
        if steps & step::FINISH != 0 {
            // A copy of a known length is one move, where `memcpy` would wait for the stores above.
            match (tag.as_mut_array::<16>(), computed.as_array()) {
                (Some(tag), Some(computed)) => *tag = *computed,
                _ => tag.copy_from_slice(computed),
            }
        } else if !equal(computed, tag) {
            return Err(Failure::Forged);
        }
    }
    if steps & step::XOR != 0 {
        state.xor(isa, data)?;
    }
    Ok(())
}

/// Out of line, since short messages never come here.
#[cold]
fn run_part_steps<C: Cipher>(
    state: &mut C,
    isa: C::Isa,
    steps: u32,
    bytes: u64,
    aad: &[u8],
) -> Outcome {
    // WebAssembly has one thread, and so no use for the code.
    if cfg!(target_arch = "wasm32") {
        return Err(Failure::Refused);
    }
    if steps & step::SEEK != 0 {
        state.seek(isa, bytes)?;
    }
    if steps & step::JOIN != 0 {
        state.join(isa, bytemuck::try_from_bytes(aad).or(Err(Failure::Refused))?, bytes)?;
    }
    Ok(())
}
