# A BIOS for Bochs that starts the runner as Linux would: in 64-bit mode, with the vector
# registers enabled, its arguments on the stack, and `write` and `exit` to call.
#
# `support/bochs.js` writes `image` and `arguments.s`, and defines ADDRESS and ENTRY. There is no
# interrupt table, so an exception is a triple fault and ends the run.

    .intel_syntax noprefix
    .set ROM, 0xf0000
    .set TABLES, 0x1000
    .set MEGABYTES, 256
    .set CODE_SEGMENT, 8

    # The BIOS is the last 2 MiB below 4 GiB. Its last 64 KiB also appear at ROM.
    .set IMAGE, 0xffe00000
image:
    .incbin "image"
image_end:
    .org 0x1f0000

    .code16
rom:
    cli
    # Three levels of page table, which map memory to itself in pages of 2 MiB.
    mov dword ptr ds:[TABLES], TABLES + 0x1000 + 3
    mov dword ptr ds:[TABLES + 0x1000], TABLES + 0x2000 + 3
    mov eax, 0x83
    mov di, TABLES + 0x2000
1:  mov [di], eax
    add di, 8
    add eax, 2 << 20
    cmp eax, MEGABYTES << 20
    jb 1b
    mov dword ptr ds:[TABLES + 0x1000 + 8 * 3], TABLES + 0x3000 + 3
    mov dword ptr ds:[TABLES + 0x3000 + 8 * 511], IMAGE + 0x83
    mov eax, TABLES
    mov cr3, eax

    mov eax, 1 << 5 | 1 << 9 | 1 << 10 | 1 << 18    # PAE, OSFXSR, OSXMMEXCPT, OSXSAVE
    mov cr4, eax
    mov ecx, 0xc0000080                             # EFER
    mov eax, 1 | 1 << 8                             # SYSCALL, long mode
    xor edx, edx
    wrmsr
    lgdt cs:[descriptor_table - rom]
    mov eax, 1 | 1 << 1 | 1 << 31                   # protection, MP, paging
    mov cr0, eax
    .byte 0x66, 0xea                                # a far jump
    .long ROM + long_mode - rom
    .word CODE_SEGMENT

    .code64
long_mode:
    # Enable the state of x87, SSE, AVX and AVX-512, as far as the processor has them.
    mov eax, 0xd
    xor ecx, ecx
    cpuid
    and eax, 0xe7
    xor ecx, ecx
    xor edx, edx
    xsetbv

    mov ecx, 0xc0000081                             # STAR
    xor eax, eax
    mov edx, CODE_SEGMENT
    wrmsr
    inc ecx                                         # LSTAR
    lea rax, [rip + system_call]
    xor edx, edx
    wrmsr

    mov esi, IMAGE
    mov edi, ADDRESS
    mov ecx, image_end - image
    rep movsb
    mov esp, (MEGABYTES << 20) - 4096
    mov rdi, rsp
    lea rsi, [rip + stack]
    mov ecx, offset stack_end - stack
    rep movsb
    mov eax, ENTRY
    jmp rax

system_call:
    cmp eax, 1
    jne exit
    mov r11, rcx
    mov rax, rdx
    mov rcx, rdx
    mov dx, 0xe9                                    # Bochs prints what is sent to this port.
    rep outsb
    jmp r11
exit:
    lea rsi, [rip + shutdown]
    mov ecx, 8
    mov dx, 0x8900
    rep outsb
    hlt
shutdown:
    .ascii "Shutdown"

    .balign 8
descriptors:
    .quad 0, 0x00209b0000000000
descriptor_table:
    .word 15
    .long ROM + descriptors - rom

    .macro arguments texts:vararg
    .set index, 0
stack:
    .quad (stack_end - stack) / 8 - 1
    .irp text, \texts
    .quad ROM + strings - rom + 64 * index
    .set index, index + 1
    .endr
stack_end:
    .balign 64
strings:
    .irp text, \texts
    .asciz "\text"
    .balign 64, 0
    .endr
    .endm
    .include "arguments.s"

    # The processor starts here.
    .org 0x1ffff0
    .byte 0xea
    .word 0, ROM >> 4
    .org 0x200000
