// Compiles for Linux against React Native's Android libraries, which `.ci/setup/hermes.sh` unpacks.

import { join } from 'node:path';
import { tools } from '../../scripts/build/paths.js';

export const folder = join(tools, 'hermes');
export const COMPILER = 'clang++-19';

/**
 * A processor's names, where its glibc and its unwinder are, and how to run it here.
 *
 * @typedef {Record<'abi' | 'triple' | 'glibc' | 'unwinder', string> & { emulator: string[] }} Processor
 */

/** @type {Record<string, Processor>} */
export const PROCESSORS = {
  x64: {
    abi: 'x86_64',
    triple: 'x86_64-linux-gnu',
    glibc: '/lib/x86_64-linux-gnu',
    unwinder: '/usr/lib/llvm-19/lib/libunwind.a',
    emulator: [],
  },
  arm64: {
    abi: 'arm64-v8a',
    triple: 'aarch64-linux-gnu',
    glibc: '/usr/aarch64-linux-gnu/lib',
    unwinder: join(folder, 'debian-arm64/usr/lib/llvm-19/lib/libunwind.a'),
    emulator: ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu'],
  },
};

export const LIBCXX_HEADERS = '/usr/lib/llvm-19/include/c++/v1';

/** What `host/build.js` makes, beside a stand-in for Android's C library. @param {Processor} _ */
export const hostProgram = ({ abi }) => join(folder, 'host', abi, 'host');

/** @param {Processor} _ */
export const androidLibraries = ({ abi }) =>
  ['c++_shared', 'fbjni', 'jsi', 'reactnative', 'hermesvm'].map((name) =>
    join(folder, 'jni', abi, `lib${name}.so`),
  );

/** @param {Processor} _ */
export const compilerFlags = ({ triple }) => [
  `--target=${triple}`,
  '-nostdinc++',
  `-isystem${join(folder, 'host', 'include')}`,
  `-isystem${LIBCXX_HEADERS}`,
  ...['jsi', 'reactnative', 'hermesvm'].map(
    (name) => `-isystem${join(folder, 'prefab/modules', name, 'include')}`,
  ),
  // Debug builds of JSI lay out its classes otherwise.
  '-DNDEBUG',
];

/**
 * As with the NDK, each file gets a private copy of LLVM's unwinder, and the shared libc++.
 *
 * @param {Processor} processor
 */
export const linkerFlags = (processor) => [
  '-fuse-ld=lld-19',
  '-nostdlib++',
  '-Wl,--allow-shlib-undefined,--exclude-libs,ALL,--undefined,_Unwind_Resume',
  processor.unwinder,
  ...androidLibraries(processor),
];
