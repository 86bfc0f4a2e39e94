//! The decisions that shape a test case. A fuzzer dictates them, or else a seed does.

pub struct Choices<'a> {
    dictated: &'a [u8],
    state: u64,
}

impl<'a> Choices<'a> {
    pub fn seeded(seed: u64) -> Self {
        Self { dictated: &[], state: seed }
    }

    /// Takes two bytes for each decision, and goes on at random when they run out.
    pub fn dictated(bytes: &'a [u8]) -> Self {
        Self { dictated: bytes, state: 0 }
    }

    /// A number below `limit`, which is at most 2^16.
    pub fn below(&mut self, limit: usize) -> usize {
        let Some((pair, rest)) = self.dictated.split_first_chunk() else {
            return self.random() as usize % limit;
        };
        self.dictated = rest;
        let number = u16::from_le_bytes(*pair);
        self.state = self.state.rotate_left(16) ^ u64::from(number);
        usize::from(number) % limit
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn fill(&mut self, bytes: &mut [u8]) {
        for chunk in bytes.as_chunks_mut().0 {
            *chunk = self.random().to_le_bytes();
        }
    }

    /// SplitMix64.
    fn random(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
