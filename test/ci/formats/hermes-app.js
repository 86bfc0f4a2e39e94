// What hermes.test.js runs. It prints one JSON object: what each step gave, or its error.

import { ageDecrypt, ageDecryptStream, ageEncrypt, ageEncryptStream } from 'fleetcipher/age';
import {
  createDecryptor,
  createEncryptor,
  decryptBytes,
  decryptStream,
  encryptBytes,
  encryptedSize,
  encryptStream,
} from 'fleetcipher/stream';
import { bytesToHex, bytesToUtf8, concatBytes, hexToBytes } from 'fleetcipher/utils';
import mail from '../../fixtures/formats/armor-from-mail.json';
import powerShell from '../../fixtures/formats/binary-through-powershell.json';
import spellings from '../../fixtures/formats/passphrase-spellings.json';

const key = new Uint8Array(32).fill(7);
const data = new Uint8Array(70_000).map((_, i) => i % 251);
const cheap = { workFactor: 2 };
const isData = (bytes) => bytesToHex(bytes) === bytesToHex(data);
const inPieces = (converter, bytes) =>
  concatBytes(
    ...[[0, 1], [1, 20_000], [20_000]].map((ends) => converter.update(bytes.subarray(...ends))),
    converter.final(),
  );
const openMail = async (file, options) =>
  bytesToUtf8(await ageDecrypt(mail.parameters.passphrase, file, options));
const openSpelt = async (passphrase) =>
  bytesToUtf8(await ageDecrypt(passphrase, hexToBytes(spellings.input.ageFileHex)));

const STEPS = {
  withoutRandom: () => encryptBytes(key, data),
  // An app gets this from a package. The test needs only that something is there.
  addRandom() {
    globalThis.crypto = { getRandomValues: (bytes) => bytes.fill(0x5a) };
  },

  encryptBytes: () => bytesToHex(encryptBytes(key, data, { context: 'größe 🙂' })),
  createEncryptor: () => bytesToHex(inPieces(createEncryptor(key), data)),
  decryptBytes: () => isData(decryptBytes(key, encryptBytes(key, data))),
  createDecryptor: () => isData(inPieces(createDecryptor(key), encryptBytes(key, data))),
  encryptedSize: () => encryptedSize(data.length),
  cut: () => decryptBytes(key, encryptBytes(key, data).subarray(0, -1)),
  loneSurrogate: () => encryptBytes(key, data, { context: '\ud800' }),

  ageEncrypt: async () => bytesToHex(await ageEncrypt('señor', data, cheap)),
  armor: () => ageEncrypt('señor', 'größe 🙂', { ...cheap, armor: true }),
  ageDecrypt: async () =>
    isData(await ageDecrypt('a', await ageEncrypt('a', data, { ...cheap, armor: true }))),
  quoted: () => openMail(mail.input.quoted, { lenient: true }),
  utf16: () => openMail(hexToBytes(mail.input.utf16Hex), { lenient: true }),
  strict: () => openMail(mail.input.quoted),
  notAge: () => openMail('Dear all'),
  powerShell: () => openMail(hexToBytes(powerShell.input.fileHex)),
  composed: () => openSpelt(spellings.parameters.passphraseNfc),
  decomposed: () => openSpelt(hexToBytes(spellings.input.nfdFileHex).subarray(0, -1)),
  publicKey: () =>
    ageEncrypt('age1qyqszqgpqyqszqgpqyqszqgpqyqszqgpqyqszqgpqyqszqgpqyqs3290gq', data, cheap),

  encryptStream: () => encryptStream(key),
  decryptStream: () => decryptStream(key),
  ageEncryptStream: () => ageEncryptStream(key),
  ageDecryptStream: () => ageDecryptStream(key),
};

async function report() {
  const results = {};
  for (const [name, step] of Object.entries(STEPS)) {
    try {
      results[name] = await step();
    } catch (error) {
      results[name] = `${error.code}: ${error.message}`;
    }
  }
  return JSON.stringify(results);
}

report().then(print);
