// Packages that need key objects or random values. It runs on Node's own crypto too.

import jwt from 'jsonwebtoken';
import { nanoid } from 'nanoid';
import { v1, v4, v5, version } from 'uuid';

function isAccepted(token, key) {
  try {
    return Boolean(jwt.verify(token, key));
  } catch {
    return false;
  }
}

/** `forged` has an HMAC under the text of `publicKey`. */
export function report({ payload, secret, forged, publicKey }) {
  const token = jwt.sign(payload, secret, { noTimestamp: true });
  const ids = [v4(), nanoid(), v4(), nanoid()];
  return {
    token,
    payload: jwt.verify(token, secret),
    accepted: [isAccepted(token, 'another secret'), isAccepted(forged, publicKey)],
    lengths: [...new Set(ids)].map(({ length }) => length),
    versions: [v1(), v4(), v4({})].map(version),
    named: v5('example.com', v5.DNS),
  };
}
