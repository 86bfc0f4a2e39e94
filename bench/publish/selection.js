// Which results docs/performance.md shows. Every lost race and missed floor is shown besides.

/** A row of a table by size: a race's name without its size, and its peer. @typedef {[string, string]} Line */

/** @type {Line[]} */
export const NATIVE = [
  ['xchacha20poly1305 encrypt, into output', 'sodium-native'],
  ['xsalsa20poly1305 encrypt, into output', 'sodium-native'],
  ['chacha20poly1305 encrypt, into output', 'OpenSSL'],
  ['gcm encrypt, into output', 'OpenSSL'],
  ['gcm encrypt', 'node:crypto'],
  ['gcmsiv encrypt', 'noble'],
  ['cbc encrypt', 'node:crypto'],
  ['aegis128l encrypt', 'libsodium.js'],
  ['sha256', 'node:crypto'],
  ['sha512', 'node:crypto'],
];

/** For the wasm and js engines. @type {Line[]} */
export const PORTABLE = ['xchacha20poly1305 encrypt', 'gcm encrypt', 'cbc encrypt', 'sha256'].map(
  (work) => [work, 'noble'],
);

/** Patterns of "host, engine, name, peer", for the races that have one size. */
export const SINGLE = [
  /^node26, native, (seal|sealMany|ring\.sealText), .* B, (sodium|node:)/,
  /^node26, native, (argon2id|scrypt|verifyPassword)\b.*, (sodium-native|bcrypt)$/,
  /^node26, native, command, encrypt .* stdout/,
  /^node20, native, gcm encrypt, 1 MiB, into output/,
  /^bun, native, gcm encrypt, 1 MiB, node:/,
  /^chromium, .*gcm encryptAsync, 16 MiB/,
  /^hermes, native, (gcm|xchacha20poly1305) encrypt, 64 KiB/,
];

/** The README's headline, as `[engine, race, peer, algorithm]`. */
export const HEADLINE = [
  [
    'native',
    'xchacha20poly1305 encrypt, 1 MiB, into output',
    'sodium-native',
    'XChaCha20-Poly1305',
  ],
  ['native', 'gcm encrypt, 1 MiB, into output', 'OpenSSL', 'AES-256-GCM'],
  ['native', 'gcm encrypt, 64 B', 'node:crypto', 'AES-256-GCM'],
  ['wasm', 'xchacha20poly1305 encrypt, 1 MiB', 'noble', 'XChaCha20-Poly1305'],
];
