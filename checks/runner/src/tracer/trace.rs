//! Traces: what the probes write while a call is watched, and their comparison.

use crate::space::{CODE_END, MOST_RECORDS, Record, SPACE};
use core::arch::global_asm;
use core::ptr::null_mut;

global_asm!(".pushsection .data; .balign 8; .globl cursor; cursor: .quad 0; .popsection");
unsafe extern "C" {
    /// Where the probes put the next record, or null if nothing is being watched.
    static mut cursor: *mut Record;
}

/// The end of the trace so far, between watched calls. Null if no trace is being made.
static mut END: *mut Record = null_mut();

/// Adds what `work` does to the trace, if one is being made.
#[inline(never)]
pub fn watch(work: &mut dyn FnMut()) {
    // SAFETY: there is one thread.
    unsafe {
        cursor = END;
        set_trap_flag(!END.is_null());
        work();
        set_trap_flag(false);
        (END, cursor) = (cursor, null_mut());
    }
}

/// Bit 8 of the flags makes x86 step. Arm's probes are always in place.
#[inline(always)]
fn set_trap_flag(_is_set: bool) {
    // SAFETY: the handler changes nothing but the trace.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        let bit = usize::from(_is_set) << 8;
        core::arch::asm!("pushfq; btr qword ptr [rsp], 8; or [rsp], {}; popfq", in(reg) bit);
    }
}

/// Runs `case` with each secret. Returns the length of the first trace and, if another is not the
/// same, the address of the instruction at which they part.
pub fn compare<T>(secrets: &[T], case: &dyn Fn(&T)) -> (usize, Option<usize>) {
    // The first call of a kind may detect the processor's features, or grow a table.
    case(&secrets[0]);
    let mut first: &[Record] = &[];
    // Not unrolled or inlined, so that the stack is the same each time.
    for (index, secret) in core::hint::black_box(secrets).iter().enumerate() {
        // SAFETY: the first trace has one place, and each later one is dropped before the next.
        let trace = unsafe { record(index.min(1), &|| case(secret)) };
        if index == 0 {
            first = trace;
            // SAFETY: nothing else refers to this field.
            trace.iter().for_each(|[address, _]| unsafe { (*SPACE).is_visited[*address] = true });
        } else if let Some(address) = parting(first, trace) {
            return (first.len(), Some(address));
        }
    }
    (first.len(), None)
}

fn parting(a: &[Record], b: &[Record]) -> Option<usize> {
    let same = a.iter().zip(b).take_while(|(a, b)| (a[0] ^ b[0]) | (a[1] ^ b[1]) == 0).count();
    match (a.get(same), b.get(same)) {
        (None, None) => None,
        (Some(a), Some(b)) if a[0] == b[0] => Some(a[0]),
        // The instruction before was a branch.
        _ => Some(a[same - 1][0]),
    }
}

/// # Safety
///
/// The last trace in this `place` must be out of use.
#[inline(never)]
unsafe fn record(place: usize, case: &dyn Fn()) -> &'static [Record] {
    // SAFETY: the probes write whole records from `start` on, and the caller promises the rest.
    unsafe {
        let start = (&raw mut (*SPACE).traces[place]).cast::<Record>();
        END = start;
        case();
        let length = END.offset_from_unsigned(start);
        END = null_mut();
        assert!((1..=MOST_RECORDS).contains(&length), "a trace has {length} records");
        core::slice::from_raw_parts(start, length)
    }
}

/// The addresses in any trace so far.
pub fn visited() -> impl Iterator<Item = usize> {
    // SAFETY: nothing else refers to this field.
    (0..CODE_END).filter(|address| unsafe { (*SPACE).is_visited[*address] })
}
