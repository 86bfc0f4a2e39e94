//! Deliberate leaks, one of each kind. They are disassembled and probed as the addon is.

use crate::Check;
use crate::trace::watch;
use core::arch::naked_asm;
use core::cell::Cell;
use core::hint::black_box;
use fleetcipher_cases::{ALGORITHMS, KDFS};
use fleetcipher_core::frame::{Frame, step};
use fleetcipher_core::memory::Data;

/// It is given 64 secret bytes, and a table.
type Control = unsafe extern "C" fn(&[u8; 64], &mut [u8; 256]);

/// Each has a name, the features that it needs, and its code.
macro_rules! controls {
    ($($name:ident, $features:expr, $code:literal;)*) => {
        &[$({
            #[unsafe(naked)]
            unsafe extern "C" fn $name(_: &[u8; 64], _: &mut [u8; 256]) {
                naked_asm!($code, "ret")
            }
            (stringify!($name), $features, $name)
        }),*]
    };
}

#[cfg(target_arch = "x86_64")]
const CONTROLS: &[(&str, u32, Control)] = {
    use fleetcipher_core::cpu::feature::{AVX2, AVX512};
    controls! {
        branch, 0, "test byte ptr [rdi], 1; jz 2f; nop; 2:";
        indirect_branch, 0,
            "mov eax, [rdi]; and eax, 1; lea rcx, [rip + 2f]; add rax, rcx; jmp rax; 2: nop";
        table_lookup, 0, "movzx eax, byte ptr [rdi]; mov al, [rsi + rax]";
        store, 0, "movzx eax, byte ptr [rdi]; add rsi, rax; mov [rsi], al";
        prefetch, 0, "movzx eax, byte ptr [rdi]; prefetcht0 [rsi + rax]";
        bit_test, 0, "movzx eax, byte ptr [rdi]; bt [rsi], eax";
        string_length, 0, "movzx ecx, byte ptr [rdi]; mov rdi, rsi; rep stosb";
        dividend, 0, "mov eax, [rdi]; xor edx, edx; mov ecx, 7; div ecx";
        divisor, 0, "mov eax, 7; xor edx, edx; mov ecx, [rdi]; or ecx, 1; div ecx";
        divisor_in_memory, 0,
            "mov rcx, [rdi]; or rcx, 1; push rcx; mov eax, 7; xor edx, edx; div qword ptr [rsp]; pop rcx";
        float_division, 0, "movsd xmm0, [rdi]; xorps xmm1, xmm1; divsd xmm1, xmm0";
        vector_mask, AVX2, "vmovdqu ymm1, [rdi]; vpmaskmovd ymm0, ymm1, [rsi]";
        gather_index, AVX2,
            "vpmovzxbd ymm1, [rdi]; vpsrld ymm1, ymm1, 1; vpcmpeqd ymm2, ymm2, ymm2
             vpgatherdd ymm0, [rsi + ymm1], ymm2";
        gather_mask, AVX2,
            "vpxor xmm1, xmm1, xmm1; vmovdqu ymm2, [rdi]; vpgatherdd ymm0, [rsi + ymm1], ymm2";
        masked_load, AVX512, "kmovq k1, [rdi]; vmovdqu8 zmm0 {{k1}} {{z}}, [rsi]";
        masked_store, AVX512, "kmovq k2, [rdi]; vmovdqu8 [rsi] {{k2}}, zmm0";
        last_mask_bit, AVX512,
            "mov eax, [rdi]; and eax, 0x80; kmovd k1, eax; vmovdqu64 zmm0 {{k1}}, [rsi]";
        scatter_index, AVX512,
            "vpmovzxbd zmm1, [rdi]; vpsrld zmm1, zmm1, 1; kxnorw k1, k0, k0
             vpscatterdd [rsi + zmm1] {{k1}}, zmm0";
    }
};

#[cfg(target_arch = "aarch64")]
const CONTROLS: &[(&str, u32, Control)] = controls! {
    branch, 0, "ldrb w2, [x0]; cmp w2, 0; b.eq 2f; nop; 2:";
    branch_on_zero, 0, "ldrb w2, [x0]; cbz w2, 2f; nop; 2:";
    branch_on_bit, 0, "ldrb w2, [x0]; tbnz w2, 0, 2f; nop; 2:";
    indirect_branch, 0, "ldrb w2, [x0]; and x2, x2, 4; adr x3, 2f; add x3, x3, x2; br x3; 2: nop";
    table_lookup, 0, "ldrb w2, [x0]; ldrb w2, [x1, w2, uxtw]";
    lane_lookup, 0, "ldrb w2, [x0]; add x1, x1, x2; ld1 {{v0.b}}[3], [x1]";
    store, 0, "ldrb w2, [x0]; strb w2, [x1, x2]";
    prefetch, 0, "ldrb w2, [x0]; prfm pldl1keep, [x1, x2]";
    dividend, 0, "ldr x2, [x0]; mov x3, 7; udiv x2, x2, x3";
    divisor, 0, "ldr w2, [x0]; mov w3, 7; sdiv w2, w3, w2";
    float_division, 0, "ldr d0, [x0]; fmov d1, 1.0; fdiv d0, d1, d0";
};

/// Each must be caught.
pub fn run(check: &Check) {
    let aead = &ALGORITHMS[1];
    for (name, features, control) in CONTROLS {
        if check.target.features & features == *features {
            // SAFETY: the processor has the features, and the control stays inside its arguments.
            let leak = |frame: &mut Frame| unsafe { control(&frame.key, &mut [0; 256]) };
            let engine = |frame: &mut Frame, data: Option<Data>| {
                watch(&mut || leak(frame));
                check.addon.run(frame, data);
            };
            check.messages(&engine, aead, 1, name);
        }
    }

    let true_tag = Cell::new([0; 16]);
    let early_exit = |frame: &mut Frame, data: Option<Data>| {
        let (steps, at) = (frame.header.steps, frame.header.data_length as usize);
        if steps & step::VERIFY != 0 {
            let (claimed, expected) = (&frame.window[at..][..16], true_tag.get());
            watch(&mut || _ = black_box(black_box(claimed) == black_box(&expected[..])));
        }
        check.addon.run(frame, data);
        if steps & step::FINISH != 0 {
            true_tag.set(*frame.window[at..].first_chunk().expect("a tag"));
        }
    };
    check.messages(&early_exit, aead, 1, "early_exit");

    // A little further on, these read at secret addresses. So the check came close to that point.
    for kdf in KDFS {
        if let Some((costs, microseconds)) = kdf.independent_start {
            check.derivation(kdf, costs, microseconds + 2);
        }
    }
}
