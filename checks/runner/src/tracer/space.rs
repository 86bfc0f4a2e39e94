//! The memory that is too large to be in the program's file. It starts as zeros.

/// The address of an instruction, and a value that must not depend on a secret there.
pub type Record = [usize; 2];

/// All code that is traced lies below this address.
pub const CODE_END: usize = 6 << 20;
pub const MOST_RECORDS: usize = 6 << 20;
pub const BLOCKS: usize = 32;
pub const BLOCK_BYTES: usize = 256 << 10;

#[repr(C)]
pub struct Space {
    pub heap: [[u8; BLOCK_BYTES]; BLOCKS],
    pub is_visited: [bool; CODE_END],
    pub traces: [[Record; MOST_RECORDS]; 2],
}

/// `checks/machine/link.js` leaves the memory from 32 to 240 MiB free.
pub const SPACE: *mut Space = core::ptr::with_exposed_provenance_mut(32 << 20);
const _: () = assert!(size_of::<Space>() <= (240 - 32) << 20);
