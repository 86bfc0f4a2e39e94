//! A position in a keystream: setting it up from a key and a nonce, and moving along it.

use super::Core;
use super::kernels::{Matrix, counter_after, fill_narrow, mix_one, xor_wide};
use crate::cipher::Cipher;
use crate::cpu::Cpu;
use crate::frame::{Failure, Outcome, Params};
use crate::memory::{Data, Input};
use crate::simd::{Twice, Words, with_widest};
use bytemuck::{Pod, Zeroable, cast};
use core::marker::PhantomData;

/// The most keystream that one refill makes, at any vector width.
const SPARE_BYTES: usize = if cfg!(target_arch = "x86_64") { 1024 } else { 256 };

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stream {
    /// The constants and the key, which together are the expanded key.
    constants: [u32; 4],
    key: [u32; 8],
    /// The input of the next block to be made.
    matrix: Matrix,
    double_rounds: u32,
    /// How many bytes at the end of `spare` are keystream that is made but not yet used.
    unused: u32,
    spare: [u8; SPARE_BYTES],
}

impl Stream {
    pub const KEY_BYTES: usize = 48;

    pub fn set_key(&mut self, key: &[u8]) -> Outcome {
        let input = Input::new(key);
        (self.constants, self.key) = match key.len() {
            32 => (cast(*b"expand 32-byte k"), input.read(0)),
            16 => (cast(*b"expand 16-byte k"), cast([input.read::<[u32; 4]>(0); 2])),
            _ => return Err(Failure::Refused),
        };
        Ok(())
    }

    /// Moves to block `params.counter`. `params.option` is the number of rounds.
    pub fn start<C: Core>(&mut self, params: &Params) -> Outcome {
        let nonce = Input::new(params.nonce);
        let [low, high] = cast(params.counter);
        self.double_rounds = params.option / 2;
        self.unused = 0;
        let (key, [n0, n1], high) = match nonce.len() {
            8 => (self.key, nonce.read(0), high),
            // The first word of the nonce takes the place of the counter's high half. Callers stop
            // at 2^32 blocks; blocks made past that point are never used.
            12 => (self.key, nonce.read(4), nonce.read(0)),
            24 => (self.subkey::<C>(nonce.read(0)), nonce.read(16), high),
            _ => return Err(Failure::Refused),
        };
        self.arrange::<C>(key, [0; 4]);
        [self.matrix[C::COUNTER_AT], self.matrix[C::COUNTER_AT + 1]] = [low, high];
        [self.matrix[C::NONCE_AT], self.matrix[C::NONCE_AT + 1]] = [n0, n1];
        Ok(())
    }

    #[inline(always)]
    fn arrange<C: Core>(&mut self, key: [u32; 8], input: [u32; 4]) {
        for i in 0..4 {
            self.matrix[C::CONSTANTS_AT[i]] = self.constants[i];
            self.matrix[C::KEY_AT[i]] = key[i];
            self.matrix[C::KEY_AT[i + 4]] = key[i + 4];
            self.matrix[C::INPUT_AT[i]] = input[i];
        }
    }

    /// HChaCha or HSalsa: the words in the places of the constants and the input, after the rounds
    /// and without the final addition.
    #[inline(never)]
    fn subkey<C: Core>(&mut self, input: [u32; 4]) -> [u32; 8] {
        self.arrange::<C>(self.key, input);
        let mixed = mix_one::<C>(self.matrix, self.double_rounds());
        cast([C::CONSTANTS_AT, C::INPUT_AT].map(|places| places.map(|at| mixed[at])))
    }

    /// Bounded, so that no state can make a call run long.
    #[inline(always)]
    pub fn double_rounds(&self) -> u32 {
        self.double_rounds.min(10)
    }

    /// The next `N` bytes of keystream. Makes the first blocks of the message in the same pass.
    #[inline(always)]
    pub fn next<C: Core, const N: usize>(&mut self, cpu: Cpu, params: &Params) -> [u8; N] {
        let mut bytes = [0; N];
        self.xor_ahead::<C>(
            cpu,
            Data::in_place(&mut bytes),
            params.whole_length.unwrap_or(usize::MAX),
        );
        bytes
    }

    /// Passes over `length` bytes of keystream.
    pub fn skip<C: Core>(&mut self, cpu: Cpu, length: u64) {
        let spare = length.min(self.unused() as u64);
        self.unused = self.unused() as u32 - spare as u32;
        let rest = length - spare;
        advance::<C>(&mut self.matrix, (rest / 64) as usize);
        self.xor::<C>(cpu, Data::in_place(&mut [0; 64][..(rest % 64) as usize]));
    }

    /// The bytes of keystream that are left before the next batch.
    #[inline(always)]
    pub fn unused(&self) -> usize {
        SPARE_BYTES.min(self.unused as usize)
    }

    #[inline(always)]
    pub fn xor<C: Core>(&mut self, cpu: Cpu, data: Data) {
        self.xor_ahead::<C>(cpu, data, 0);
    }

    /// `ahead` is how many more bytes the next call is likely to want.
    #[inline(never)]
    fn xor_ahead<C: Core>(&mut self, cpu: Cpu, mut data: Data, ahead: usize) {
        with_widest!(cpu, |isa| {
            while self.use_spare(isa, &mut data) {
                self.make_more::<C, _>(isa, &mut data, ahead, |_| ());
            }
        })
    }

    /// Runs the rounds once, when no keystream is unused. Applies the result to the first batch of
    /// `data` and splits that off or, if there is none, refills the spare bytes.
    /// For `beside`, see [`xor_wide`].
    #[inline(always)]
    pub fn make_more<C: Core, S: Words>(
        &mut self,
        isa: S,
        data: &mut Data,
        ahead: usize,
        beside: impl FnMut(usize),
    ) {
        // A second run of the rounds costs far more than a wider one, so take the narrowest kernel
        // that does it all. With four lanes a narrow set is one block, too little to be worth one.
        match data.len().saturating_add(ahead).div_ceil(16 * S::LANES) {
            1 if S::LANES > 4 => self.refill::<C, S, 1>(isa, beside),
            2 if S::LANES > 4 => self.refill::<C, S, 2>(isa, beside),
            3 if S::LANES > 4 => self.refill::<C, S, 3>(isa, beside),
            // AVX-512 has registers for two batches. On Zen 5, whose vector additions take two cycles,
            // one leaves half the units idle, and two are 1.4 times as fast.
            _ if S::LANES == 16 && data.len() >= 2 * 64 * S::LANES => {
                let batches = data.take_up_to(2 * 64 * S::LANES);
                xor_wide::<C, _>(Twice(isa), &self.matrix, self.double_rounds(), batches, beside);
                advance::<C>(&mut self.matrix, 2 * S::LANES);
            }
            _ => {
                let (double_rounds, batch_bytes) = (self.double_rounds(), 64 * S::LANES);
                let batch = data.take(batch_bytes).unwrap_or_else(
                    #[inline(always)]
                    || {
                        let spare = &mut self.spare[SPARE_BYTES - batch_bytes..];
                        spare.fill(0);
                        self.unused = batch_bytes as u32;
                        Data::in_place(spare)
                    },
                );
                xor_wide::<C, S>(isa, &self.matrix, double_rounds, batch, beside);
                advance::<C>(&mut self.matrix, S::LANES);
            }
        }
    }

    #[inline(always)]
    fn refill<C: Core, S: Words, const SETS: usize>(&mut self, isa: S, beside: impl FnMut(usize)) {
        let keystream = fill_narrow::<C, S, SETS>(isa, &self.matrix, self.double_rounds(), beside);
        let length = size_of_val(&keystream);
        Data::in_place(&mut self.spare).write(SPARE_BYTES - length, keystream);
        self.unused = length as u32;
        advance::<C>(&mut self.matrix, length / 64);
    }

    /// Applies spare keystream to the start of `data`, and splits that part off. Returns whether
    /// any data is left.
    #[inline(always)]
    pub fn use_spare<S: Words>(&mut self, isa: S, data: &mut Data) -> bool {
        let unused = self.unused();
        let mut spare = Input::new(&self.spare[SPARE_BYTES - unused..]);
        let mut head = data.take_up_to(unused);
        self.unused = (unused - head.len()) as u32;
        xor_units(
            &mut head,
            &mut spare,
            #[inline(always)]
            |a, b| isa.xor(a, b),
        );
        xor_units(&mut head, &mut spare, |a: u64, b| a ^ b);
        xor_units(&mut head, &mut spare, |a: u8, b| a ^ b);
        !data.is_empty()
    }
}

/// Applies `keystream` to as many whole `T` of `data` as there are, and splits them off both.
#[inline(always)]
fn xor_units<T: Pod>(data: &mut Data, keystream: &mut Input, xor: impl Fn(T, T) -> T) {
    while let Some(mut unit) = data.take(size_of::<T>())
        && let Some(key) = keystream.take(size_of::<T>())
    {
        unit.write(0, xor(unit.read(0), key.read(0)));
    }
}

#[inline(always)]
fn advance<C: Core>(matrix: &mut Matrix, blocks: usize) {
    [matrix[C::COUNTER_AT], matrix[C::COUNTER_AT + 1]] = counter_after::<C>(matrix, blocks);
}

/// The bare stream cipher.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Unauthenticated<C>(Stream, PhantomData<C>);

impl<C: Core + Pod> Cipher for Unauthenticated<C> {
    type Isa = Cpu;
    const KEY_BYTES: usize = Stream::KEY_BYTES;

    fn set_key(&mut self, _cpu: Cpu, params: &Params) -> Outcome {
        self.0.set_key(params.key)
    }

    fn start(&mut self, _cpu: Cpu, params: &Params, _tag: &[u8]) -> Outcome {
        self.0.start::<C>(params)
    }

    fn xor(&mut self, cpu: Cpu, data: Data) -> Outcome {
        self.0.xor::<C>(cpu, data);
        Ok(())
    }
}
