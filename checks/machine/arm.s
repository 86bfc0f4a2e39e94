// An Arm program cannot step itself. So each instruction that has something to record is moved to a
// probe, and a branch to the probe takes its place. No probe changes a register or a flag.
//
// `link.js` defines MAIN and CURSOR, and `arm.js` adds the probes.

    .arch armv8.4-a

    // Adds a record to the trace. `fetch` is an instruction that leaves the value in x0.
    .macro record address, fetch:vararg
    stp x0, x1, [sp, -32]!
    str x30, [sp, 16]
    \fetch
    movz x1, (\address) >> 16, lsl 16
    movk x1, (\address) & 0xffff
    bl append
    ldr x30, [sp, 16]
    ldp x0, x1, [sp], 32
    .endm

    .globl _start
_start:
    b MAIN

append:
    stp x2, x3, [sp, -16]!
    ldr x2, cursor_address
    ldr x3, [x2]
    cbz x3, 1f
    stp x1, x0, [x3], 16
    str x3, [x2]
1:  ldp x2, x3, [sp], 16
    ret

    .balign 8
cursor_address:
    .quad CURSOR

    .bss
    .skip (240 - 32) << 20
    .text
