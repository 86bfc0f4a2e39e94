// The check that each build's machine code stays within the stack that the addon scrubs.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkStack, measureStack, scrubFactor } from '../../../scripts/build/stack.js';

const name = (...path) => `_ZN${path.map((part) => part.length + part).join('')}17h0E`;

/** An addon in which ChaCha has this kernel. */
const addon = ([call, ret], kernel, rest = '') => `
${name('scrub', 'enter_copy')}:
  ${ret}
${name('scrub', 'enter_call')}:
  ${call} ${name('enter', 'chacha')}
${name('enter', 'chacha')}:
  ${call} ${name('kernel')}
${name('kernel')}:
  ${kernel.join('\n')}
${rest}`;
const [X86, ARM] = [
  ['callq', 'retq'],
  ['bl', 'ret'],
];

const scrubbed = (system) =>
  measureStack(system, addon(X86, [])).find(({ work }) => work === 'ARX').scrubbed;
/** What is scrubbed for ChaCha on the systems that are neither Linux on x64 nor on arm64. */
const LIMIT = scrubbed('darwin-x64');
const DEEP = `${name('deep')}:\n subq $${LIMIT}, %rsp\n`;

test('a kernel of the usual depth passes', () => {
  const assembly = addon(X86, ['pushq %rbp', 'andq $-64, %rsp', 'subq $1000, %rsp']);
  checkStack('linux-x64', assembly);
  assert.equal(scrubFactor('linux-x64', assembly), 1);
  const used = new Map(measureStack('linux-x64', assembly).map((row) => [row.work, row.used]));
  // Three return addresses, the frame, and the red zone with one more.
  assert.equal(used.get('ARX'), 24 + 1072 + 136);
  assert.equal(used.get('AEGIS'), 8 + 136);
});

// A frame just under the limit passes it only if what stands beside it is counted too.
const CONTROLS = {
  'a large frame': ['linux-x64', addon(X86, ['subq $4096, %rsp', 'subq $900, %rsp'])],
  'a tail call': ['darwin-x64', addon(X86, [`jne ${name('deep')}`], DEEP)],
  'a merged function': ['linux-x64', addon(X86, ['callq same'], `${DEEP}same = ${name('deep')}`)],
  'a table of functions': [
    'linux-x64',
    addon(
      X86,
      ['leaq table(%rip), %rax', 'callq *8(%rax)'],
      `${DEEP}table:\n.quad ${name('deep')}`,
    ),
  ],
  'a frame that Windows probes': [
    'win32-x64',
    addon(X86, ['callq __chkstk', 'subq %rax, %rsp', `.seh_stackalloc ${LIMIT}`]),
  ],
  'a frame on arm64': ['linux-arm64', addon(ARM, ['str x29, [sp, #-96]!', 'sub sp, sp, #1900'])],
  'an aligned frame on arm64': [
    'darwin-arm64',
    addon(ARM, ['sub x9, sp, #3000', 'and sp, x9, #0xffffffffffffffc0']),
  ],
  'a frame that Windows probes on arm64': [
    'win32-arm64',
    addon(ARM, ['mov x15, #180', '.seh_nop', 'bl __chkstk', 'sub sp, sp, x15, lsl #4']),
  ],
  'saved registers on 32-bit Arm': [
    'linux-arm',
    addon(ARM, ['push.w {r4, r5, lr}', 'vpush {d8, d9}', `sub.w sp, sp, #${LIMIT - 184}`]),
  ],
  'an aligned frame on 32-bit Arm': [
    'android-arm',
    addon(ARM, [`subw sp, sp, #${LIMIT - 196}`, 'mov r4, sp', 'bfc r4, #0, #6', 'mov sp, r4']),
  ],
  'a pointer on 32-bit Arm': [
    'linux-arm',
    addon(ARM, ['blx r3', '.LCPI0_0:', '.long table'], `${DEEP}table:\n.long ${name('deep')}`),
  ],
  'arguments on 32-bit x86': [
    'android-ia32',
    addon(
      ['calll', 'retl'],
      [`subl $${LIMIT - 160}, %esp`, 'calll .L0$pb', '.L0$pb:', 'pushl %eax'],
    ),
  ],
};
for (const [fault, [system, assembly]] of Object.entries(CONTROLS)) {
  test(`control: ${fault} fails a release, and deepens a build from source`, () => {
    assert.throws(() => checkStack(system, assembly), /ARX is \d+, but needs \d+$/);
    assert.equal(scrubFactor(system, assembly), 2);
  });
}

test('control: recursion, and a frame of unknown size, fail a release', () => {
  const check = (kernel) => () => checkStack('linux-x64', addon(X86, kernel));
  assert.throws(check([`callq ${name('kernel')}`]), /needs Infinity/);
  assert.throws(check(['movq %rcx, %rsp']), /cannot tell how/);
});
