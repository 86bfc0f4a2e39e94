//! The keystreams of several messages under one key, each in a vector lane of its own.

use super::Core;
use super::kernels::{block_in, emit_wide, mix_wide};
use crate::memory::Data;
use crate::simd::Words;
use core::marker::PhantomData;

const DOUBLE_ROUNDS: u32 = 10;

/// `S::LANES` keystreams with 24-byte nonces.
pub struct Keystreams<C, S: Words> {
    isa: S,
    /// The input of each one's next block.
    input: [S::Vector; 16],
    core: PhantomData<C>,
}

impl<C: Core, S: Words> Keystreams<C, S> {
    /// Keystream `i` has `nonce(i)`, and starts at block 0.
    #[inline(always)]
    pub fn new(isa: S, key: [u32; 8], nonce: impl Fn(usize) -> [u32; 6]) -> Self {
        let constants: [u32; 4] = bytemuck::cast(*b"expand 32-byte k");
        let mut nonces = [isa.splat(0); 6];
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut nonces);
        for lane in 0..S::LANES {
            let nonce = nonce(block_in::<S>(lane));
            for i in 0..6 {
                words[i * S::LANES + lane] = nonce[i];
            }
        }

        let mut input = [isa.splat(0); 16];
        for i in 0..4 {
            input[C::CONSTANTS_AT[i]] = isa.splat(constants[i]);
            input[C::KEY_AT[i]] = isa.splat(key[i]);
            input[C::KEY_AT[i + 4]] = isa.splat(key[i + 4]);
            input[C::INPUT_AT[i]] = nonces[i];
        }
        // HChaCha or HSalsa makes each lane's key from the first 16 bytes of its nonce.
        let mixed = mix_wide::<C, S>(isa, input, DOUBLE_ROUNDS, |_| ());
        for i in 0..4 {
            input[C::KEY_AT[i]] = mixed[C::CONSTANTS_AT[i]];
            input[C::KEY_AT[i + 4]] = mixed[C::INPUT_AT[i]];
        }
        [input[C::COUNTER_AT], input[C::COUNTER_AT + 1]] = [isa.splat(0); 2];
        [input[C::NONCE_AT], input[C::NONCE_AT + 1]] = [nonces[4], nonces[5]];
        Self { isa, input, core: PhantomData }
    }

    /// Writes the next block of keystream `i` to `blocks[i]`. The counter has 32 bits.
    #[inline(always)]
    pub fn next(&mut self, blocks: &mut [[u64; 8]]) {
        let Self { isa, input, .. } = *self;
        let mut blocks = Data::in_place(bytemuck::cast_slice_mut(blocks));
        let mixed = mix_wide::<C, S>(isa, input, DOUBLE_ROUNDS, |_| ());
        emit_wide(
            isa,
            input,
            mixed,
            #[inline(always)]
            |offset, keystream| blocks.write(offset, keystream),
        );
        self.input[C::COUNTER_AT] = isa.add(input[C::COUNTER_AT], isa.splat(1));
    }
}
