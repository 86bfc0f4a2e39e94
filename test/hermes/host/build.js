// Builds the host for each processor, unless it is current.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  androidLibraries,
  COMPILER,
  compilerFlags,
  folder,
  hostProgram,
  LIBCXX_HEADERS,
  linkerFlags,
  PROCESSORS,
} from '../toolchain.js';

const source = (name) => fileURLToPath(new URL(name, import.meta.url));
const read = (path) => readFileSync(path, 'utf8');
const run = (program, args) =>
  execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 26 });

/** Each as `name@VERSION`, or as `name` if it has no version. */
const symbols = (which, files) =>
  new Set(run('nm', ['--dynamic', '--just-symbols', which, ...files]).match(/\S+/g));

/** Imports from liblog and libandroid. These have no version, unlike those from libc. */
const UNVERSIONED = /^(__android_log|AAsset)/;
const VARIABLES = ['__sF', 'stderr'];
/** Functions that glibc has with other types, and that nothing here should reach. */
const INCOMPATIBLE = /^(sigaction|sem_)/;

/** Assembly that defines each import of the Android libraries, mostly as a jump to glibc's. */
function forwarders(processor) {
  const adapted = new Set(read(source('bionic.c')).match(/(?<=\bbionic_)\w+/g));
  const glibcFiles = ['libc.so.6', 'libm.so.6'].map((name) => join(processor.glibc, name));
  const glibc = new Set([...symbols('--defined-only', glibcFiles)].map((it) => it.split('@')[0]));
  const jump = (to) => (processor.abi === 'x86_64' ? `jmp ${to}@PLT` : `b ${to}`);

  return [...symbols('--undefined-only', androidLibraries(processor))].flatMap((symbol) => {
    const [name, version] = symbol.split('@');
    if (!version && !UNVERSIONED.test(name)) return [];
    if (VARIABLES.includes(name)) return [`.symver bionic_${name}, ${symbol}`];
    const fallback = glibc.has(name) && !INCOMPATIBLE.test(name) ? name : 'abort';
    const label = version ? `forward_${name}` : name;
    return [
      '.text',
      `.globl ${label}`,
      `.type ${label}, %function`,
      `${label}: ${jump(adapted.has(name) ? `bionic_${name}` : fallback)}`,
      ...(version ? [`.symver ${label}, ${symbol}`] : []),
    ];
  });
}

/** Writes the system libraries that the Android libraries ask for. `libc.so` has all the code. */
function buildSystemLibraries(processor, out) {
  const [code, versions] = [join(out, 'libc.c'), join(out, 'versions')];
  const assembly = forwarders(processor).map((line) => `__asm__("${line}");`);
  writeFileSync(code, [`#include "${source('bionic.c')}"`, ...assembly].join('\n'));
  writeFileSync(versions, 'LIBC {}; LIBC_N {};');
  for (const name of ['libc.so', 'libm.so', 'libdl.so', 'liblog.so', 'libandroid.so']) {
    run('clang-19', [
      ...[`--target=${processor.triple}`, '-fuse-ld=lld-19', '-shared', '-fPIC', '-O2'],
      ...(name === 'libc.so' ? [code, '-lm'] : ['-xc', '/dev/null']),
      ...[`-Wl,-soname,${name},--version-script,${versions}`, '-o', join(out, name)],
    ]);
  }
}

function buildHost(processor) {
  const program = hostProgram(processor);
  mkdirSync(dirname(program));
  buildSystemLibraries(processor, dirname(program));
  run(COMPILER, [
    ...['-std=c++20', '-DFOLLY_NO_CONFIG', '-DFOLLY_MOBILE', '-DFOLLY_CFG_NO_COROUTINES'],
    ...compilerFlags(processor),
    ...[source('main.cpp'), '-o', program],
    ...linkerFlags(processor),
    // The older kind of search path also serves the libraries' own imports.
    `-Wl,--disable-new-dtags,-rpath,$ORIGIN:${dirname(androidLibraries(processor)[0])}`,
  ]);
}

/** Android's libc++ differs from Debian's in the name of its inner namespace. */
function writeLibcxxSettings(out) {
  const settings = read(join(LIBCXX_HEADERS, '__config_site'));
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, '__config_site'), settings.replace('NAMESPACE __1', 'NAMESPACE __ndk1'));
}

const sources = ['build.js', 'main.cpp', 'bionic.c', '../toolchain.js'].map(source).map(read);
const stamp = join(folder, 'host', createHash('sha256').update(sources.join()).digest('hex'));
if (!existsSync(stamp)) {
  rmSync(join(folder, 'host'), { recursive: true, force: true });
  writeLibcxxSettings(join(folder, 'host', 'include'));
  for (const processor of Object.values(PROCESSORS)) buildHost(processor);
  writeFileSync(stamp, '');
}
