# Single-stepping on the bare processor. While the trap flag is set, `step` runs before each
# instruction, and goes to that instruction's probe. A probe pushes the values that must not depend
# on a secret, and `record` moves them to the trace, with the stack pointer.
#
# `link.js` defines START, MAIN and CURSOR, and `x86.js` adds the probes and their list.

    .intel_syntax noprefix
    .set PROBES, (16 << 20) - 8 * START     # A pointer for each of 2 Mi bytes of code.
    .set CODE_SEGMENT, 8
    .set TASK_SEGMENT, 24

    # The handler has its own stack, since a function may keep data below its stack pointer.
    .set STACK, 15 << 20
    .set STEPPED_RIP, STACK - 40
    .set STEPPED_RSP, STACK - 16
    .set SAVED_RAX, STACK

    .globl _start
_start:
    mov edi, PROBES + 8 * START
    mov ecx, 2 << 20
    mov eax, offset record
    rep stosq
    mov esi, offset probe_list
1:  lodsd
    mov edi, eax
    lodsd
    mov [PROBES + 8 * rdi], rax
    cmp esi, offset probe_list_end
    jb 1b

    # A gate and a descriptor each hold an address in two halves.
    mov eax, offset step
    mov [debug_gate], ax
    shr eax, 16
    mov [debug_gate + 6], ax
    mov eax, offset task
    or [task_descriptor + 2], eax
    lgdt [descriptor_table]
    lidt [interrupt_table]
    mov ax, TASK_SEGMENT
    ltr ax
    jmp MAIN

step:
    push rax
    mov rax, [STEPPED_RIP]
    mov rax, [PROBES + 8 * rax]
    xchg rax, [rsp]
    ret

record:
    mov [SAVED_RAX], rax
    mov rax, [CURSOR]
    push [STEPPED_RSP]
1:  push [STEPPED_RIP]
    pop [rax]
    pop [rax + 8]
    add rax, 16
    cmp esp, STEPPED_RIP
    jne 1b
    mov [CURSOR], rax
    mov rax, [SAVED_RAX]
    iretq

    .balign 16
descriptors:
    .quad 0, 0x00209b0000000000, 0x0000930000000000     # None, code and stack.
task_descriptor:
    .quad 0x0000890000000067, 0
descriptor_table:
    .word descriptor_table - descriptors - 1
    .quad descriptors
task:
    .skip 36
    .quad STACK                             # The first interrupt stack.
    .skip 60
gates:
    .quad 0, 0
debug_gate:
    .word 0, CODE_SEGMENT, 0x8e01, 0, 0, 0, 0, 0
interrupt_table:
    .word interrupt_table - gates - 1
    .quad gates
