// Uses the packages as their manuals do. It runs on Node's own crypto too, as the other party.

import { createHash } from 'node:crypto';
import signature from 'cookie-signature';
import Cryptr from 'cryptr';
import Keygrip from 'keygrip';

const SECRET = 'pässword';
const OPTIONS = { pbkdf2Iterations: 20 };
const cryptr = new Cryptr(SECRET, OPTIONS);
const cryptrAsync = new Cryptr.CryptrAsync(SECRET, { ...OPTIONS, encoding: 'base64' });
const keys = new Keygrip(['newer', SECRET], 'sha256');

export const write = (text) =>
  cryptrAsync.encrypt(text).then((encryptedAsync) => ({
    encrypted: cryptr.encrypt(text),
    encryptedAsync,
    digest: new Keygrip([SECRET], 'sha256').sign(text),
    cookie: signature.sign(text, SECRET),
    md5: createHash('md5').update(text).digest('hex'),
  }));

function errorOf(call) {
  try {
    call();
  } catch (error) {
    return error.message;
  }
}

export const read = (written) =>
  cryptrAsync.decrypt(written.encryptedAsync).then((textAsync) => ({
    texts: [cryptr.decrypt(written.encrypted), textAsync, signature.unsign(written.cookie, SECRET)],
    keyIndexes: [keys.index(textAsync, written.digest), keys.index('forged', written.digest)],
    forgedCookie: signature.unsign(`x${written.cookie}`, SECRET),
    wrongSecret: errorOf(() => new Cryptr('wrong', OPTIONS).decrypt(written.encrypted)),
    md5: written.md5,
  }));

/** Reads what the other party wrote, and writes the same text for it. */
export const answer = ({ text, written }) =>
  Promise.all([read(written), write(text)]).then((both) => JSON.stringify(both));
