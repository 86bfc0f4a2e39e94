import assert from 'node:assert/strict';
import { test } from 'node:test';
import { aegis128l, aegis256 } from 'fleetcipher/aegis';
import { Aegis128LBsState, Aegis256BsState } from 'fleetcipher/compat/aegis-aead';
import { assertBytes, concat, seeded } from '../../support/bytes.js';

for (const [State, cipher] of [
  [Aegis128LBsState, aegis128l],
  [Aegis256BsState, aegis256],
]) {
  const { blockSize: rate, nonceLength } = cipher;
  const random = seeded(State.name);
  const [key, nonce] = [random.bytes(nonceLength), random.bytes(nonceLength)];
  const padded = (bytes) => concat(bytes, new Uint8Array(-bytes.length & (rate - 1)));
  const starts = (length) => Array.from({ length: length / rate }, (_, i) => rate * i);
  const state = new State();

  function begin(ad) {
    state.init(key, nonce);
    for (const at of starts(padded(ad).length)) state.absorb(padded(ad), at);
  }

  const WAYS = {
    new: (name, bytes, at) => bytes.set(state[name](bytes.slice(at, at + rate)), at),
    'in place': (name, bytes, at) => state[`${name}InPlace`](bytes.subarray(at, at + rate)),
    'at offsets': (name, bytes, at) => state[`${name}To`](bytes, bytes, at, at),
  };

  test(`${State.name} gives the bytes of the whole call`, () => {
    for (let length = 0; length < 100; length++) {
      const [ad, msg, tagLength] = [
        random.bytes(length % 41),
        random.bytes(length),
        16 << (length % 2),
      ];
      const way = Object.values(WAYS)[length % 3];
      const { ciphertext, tag } = cipher(key, nonce, ad, { tagLength }).encryptDetached(msg);

      begin(ad);
      const sealed = padded(msg);
      for (const at of starts(sealed.length)) way('enc', sealed, at);
      assertBytes(sealed.subarray(0, length), ciphertext);
      assertBytes(state.finalize(ad.length, length, tagLength), tag);

      begin(ad);
      const end = length - (length % rate);
      for (const at of starts(end)) way('dec', ciphertext, at);
      if (end < length) ciphertext.set(state.decPartial(ciphertext.subarray(end)), end);
      assertBytes(ciphertext, msg);
      assertBytes(state.finalize(ad.length, length, tagLength), tag);

      begin(msg);
      const mac = cipher.mac(msg, key, nonce, { tagLength });
      assertBytes(state.finalize(length, tagLength, tagLength), mac);
    }
  });

  test(`${State.name} refuses short blocks, and calls outside a message`, () => {
    const block = new Uint8Array(rate);
    assert.throws(() => new State().enc(block), { code: 'ERR_DESTROYED' });
    begin(block);
    assert.throws(() => state.enc(block.subarray(1)), RangeError);
    assert.throws(() => state.encTo(block, block, 0, 1), RangeError);
    assert.throws(() => state.finalize(0, 0, 8), RangeError);
    assertBytes(state.finalize(rate, 0), cipher(key, nonce, block).encrypt(new Uint8Array(0)));
    assert.throws(() => state.enc(block), { code: 'ERR_DESTROYED' });
  });
}
