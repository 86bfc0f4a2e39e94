//! Calls to the addon, through the functions that it exports to JavaScript.

use crate::host::{Call, Environment, Value};
use crate::trace::watch;
use core::cell::UnsafeCell;
use fleetcipher_core::frame::{Frame, JobRequest, STATE_BYTES};
use fleetcipher_core::kdf::Request;
use fleetcipher_core::memory::Data;

core::arch::global_asm!(".pushsection .data; .balign 8; .globl entry; entry: .quad 0; .popsection");
unsafe extern "C" {
    /// The addon's `napi_register_module_v1`.
    static entry: unsafe extern "C" fn(*mut (), usize) -> usize;
}

pub struct Addon(UnsafeCell<Environment>);

impl Addon {
    pub fn register() -> Self {
        let addon = Self(UnsafeCell::default());
        // SAFETY: `checks/machine/link.js` has filled in `entry`, and `host.rs` reads the environment.
        unsafe { entry(addon.0.get().cast(), 0) };
        addon
    }

    /// As `fleetcipher_core::run`, and watched.
    pub fn run(&self, frame: &mut Frame, data: Option<Data>) {
        let frame = Value { start: (&raw mut *frame).cast(), length: size_of::<Frame>() };
        let Some(data) = data else {
            self.watch("run", &[frame]);
            return;
        };
        let (input, output) = data.as_raw();
        let [input, output] =
            [input, output.cast_const()].map(|start| Value { start, length: data.len() });
        self.watch("run", &[frame, input, output]);
    }

    /// Watches a job of the pool from `submit` to its report. `frame` has its header, nonce and
    /// state, and gets the results. `sides` are the start and length of its input and output.
    pub fn job(&self, frame: &mut Frame, request: JobRequest, sides: [(*mut u8, usize); 2]) {
        #[repr(C)]
        struct Record(JobRequest, [u64; STATE_BYTES / 8]);
        let (header, nonce) = (frame.header, frame.nonce);
        let mut record = Record(JobRequest { header, nonce, threads: 1, ..request }, frame.state);
        let length = size_of::<JobRequest>() + header.state_length as usize;
        let [input, output] = sides.map(|(start, length)| Value { start, length });
        self.watch("submit", &[Value { start: (&raw mut record).cast(), length }, input, output]);

        let environment = self.0.get();
        // SAFETY: the addon is not running, and then is called as a host calls it.
        let work = unsafe { (*environment).work.take() }.expect("a thread is asked for");
        // SAFETY: as above. The record and the data outlive the job.
        watch(&mut || unsafe {
            (work.execute)(environment, work.data);
            (work.complete)(environment, 0, work.data);
        });
        (frame.header.status, frame.state) = (record.0.header.status, record.1);
    }

    /// Watches a derivation from its request to its key, or for as long as `microseconds` last.
    pub fn derive(&self, request: Request, inputs: &[u8], microseconds: u32) {
        const HEAD: usize = size_of::<Request>();
        let (mut bytes, mut key) = ([0u8; 1024], [0u8; 1024]);
        bytes[..HEAD].copy_from_slice(bytemuck::bytes_of(&request));
        bytes[HEAD..][..inputs.len()].copy_from_slice(inputs);
        let key = Value { start: key.as_mut_ptr(), length: request.key_length as usize };
        let request = Value { start: bytes.as_ptr(), length: HEAD + inputs.len() };
        let number = |length| Value { start: core::ptr::null(), length };

        let handle = self.watch("beginDerivation", &[request]);
        let handle = number(handle.try_into().expect("the request is valid"));
        let is_done =
            self.watch("advanceDerivation", &[handle, number(microseconds as usize)]) == 1;
        assert!(is_done == (microseconds == u32::MAX), "the budget is wrong");
        // Of work that is abandoned, the addon wipes the pages that are not blank.
        if is_done {
            self.watch("endDerivation", &[handle, key]);
        } else {
            self.prepare("endDerivation", &[handle, key])();
        }
    }

    fn watch(&self, name: &str, arguments: &[Value]) -> isize {
        let (call, mut result) = (self.prepare(name, arguments), 0);
        watch(&mut || result = call());
        result
    }

    fn prepare(&self, name: &str, arguments: &[Value]) -> impl Fn() -> isize {
        // SAFETY: the addon is not running, and the export is copied out.
        let mut exports = unsafe { &*self.0.get() }.exports.iter().flatten();
        let export = *exports.find(|export| export.name == name.as_bytes()).expect("an export");
        // SAFETY: the arrays among the arguments outlive the call.
        move || unsafe { (export.callback)(self.0.get(), &Call { arguments, data: export.data }) }
    }
}
