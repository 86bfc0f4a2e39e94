//! Our side: a frame, filled for each call as JavaScript fills it.

use crate::measure::{Side, time_in_place};
use crate::{KEY, NONCE};
use bytemuck::Zeroable;
use fleetcipher_core::frame::{Frame, Header};
use fleetcipher_core::memory::Data;

#[repr(align(64))]
pub struct Call {
    frame: Frame,
}

impl Call {
    pub fn new(header: Header) -> Self {
        Self { frame: Frame { header, ..Frame::zeroed() } }
    }
}

impl Side for Call {
    fn time(&mut self, size: usize, calls: usize) -> (f64, Vec<u8>) {
        let frame = &mut self.frame;
        let (ns, mut bytes) = time_in_place(size, calls, |message| {
            frame.key[..32].copy_from_slice(&KEY);
            frame.nonce[..32].copy_from_slice(&NONCE);
            fleetcipher_core::run(frame, Some(Data::in_place(message)));
            []
        });
        assert_eq!(frame.header.status, 0);
        bytes.extend(&frame.window[..frame.header.tag_length as usize]);
        (ns, bytes)
    }
}
