import { test } from 'node:test';
import { poly1305 } from 'fleetcipher/_poly1305';
import { assertBytes, concat, hex, range, text } from '../../support/bytes.js';
import { testVectors } from '../../support/vectors.js';
import { ours } from './ciphers.js';

const counting = (start, length) => Uint8Array.from(range(start, start + length));
const SUNSCREEN = text(
  "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it.",
);

function derive(subkey, key, input) {
  const words = (bytes) => new Uint32Array(bytes.buffer);
  const output = new Uint8Array(32);
  subkey(words(text('expand 32-byte k')), words(key), words(input), words(output));
  return output;
}

test('RFC 8439, 2.3.2: a ChaCha20 block', () => {
  const block = ours.chacha20(
    counting(0, 32),
    hex('000000090000004a00000000'),
    new Uint8Array(64),
    null,
    1,
  );
  assertBytes(
    block,
    hex(
      '10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e' +
        'd2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e',
    ),
  );
});

test('RFC 8439, 2.5.2: Poly1305', () => {
  const key = hex('85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b');
  assertBytes(
    poly1305(text('Cryptographic Forum Research Group'), key),
    hex('a8061dc1305136c6c22b8baf0c0127a9'),
  );
});

for (const [source, name, nonce, start, tag] of [
  [
    'RFC 8439, 2.8.2',
    'chacha20poly1305',
    hex('070000004041424344454647'),
    'd31a8d34648e60db7b86afbc53ef7ec2',
    '1ae10b594f09e26a7e902ecbd0600691',
  ],
  [
    'draft-irtf-cfrg-xchacha, A.3.1',
    'xchacha20poly1305',
    counting(0x40, 24),
    'bd6d179d3e83d43b9576579493c0e939',
    'c0875924c1c7987947deafd8780acf49',
  ],
]) {
  test(`${source}: ${name}`, () => {
    const cipher = ours[name](counting(0x80, 32), nonce, hex('50515253c0c1c2c3c4c5c6c7'));
    const sealed = cipher.encrypt(SUNSCREEN);
    assertBytes(concat(sealed.subarray(0, 16), sealed.subarray(-16)), hex(start + tag));
    assertBytes(cipher.decrypt(sealed), SUNSCREEN);
  });
}

test('"Cryptography in NaCl", section 8: HSalsa20', () => {
  const shared = hex('4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742');
  assertBytes(
    derive(ours.hsalsa, shared, new Uint8Array(16)),
    hex('1b27556473e985d462cd51197a9a46c76009549eac6474f206c4ee0844f68389'),
  );
});

for (const [file, name, open] of [
  ['chacha20', 'chacha20', ours.chachaStream],
  ['chacha-original', 'chacha20orig', ours.chachaStream],
  ['xchacha20', 'xchacha20', ours.chachaStream],
  ['salsa20', 'salsa20', ours.salsaStream],
  ['xsalsa20', 'xsalsa20', ours.salsaStream],
]) {
  testVectors(file, ({ key, nonce, counter, rounds, plaintext, ciphertext }) => {
    if ((rounds ?? 20) === 20) {
      assertBytes(ours[name](hex(key), hex(nonce), hex(plaintext), null, counter), hex(ciphertext));
    }
    const stream = open(hex(key), hex(nonce), rounds && { rounds });
    stream.seek(64 * counter);
    assertBytes(stream.xor(hex(ciphertext)), hex(plaintext));
  });
}

for (const file of ['chacha20-poly1305', 'xchacha20-poly1305', 'xsalsa20-poly1305']) {
  testVectors(file, ({ key, nonce, aad, plaintext, ciphertext, tag }) => {
    const cipher = ours[file.replace('-', '')](hex(key), hex(nonce), aad ? hex(aad) : null);
    const sealed = hex(file.includes('salsa') ? tag + ciphertext : ciphertext + tag);
    assertBytes(cipher.encrypt(hex(plaintext)), sealed);
    assertBytes(cipher.decrypt(sealed), hex(plaintext));
  });
}

testVectors('poly1305', ({ key, message, tag }) =>
  assertBytes(poly1305(hex(message), hex(key)), hex(tag)),
);

for (const name of ['hchacha', 'hsalsa']) {
  testVectors(`${name}20`, ({ key, nonce, output }) =>
    assertBytes(derive(ours[name], hex(key), hex(nonce)), hex(output)),
  );
}
