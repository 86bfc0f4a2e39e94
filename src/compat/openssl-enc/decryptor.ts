// Joins the source of the bytes to the message that they hold, for pieces and for whole data.

import { checkBytes, checkNoSurplus, checkNoSurplusButIndex } from '../../api/check.js';
import { Lifetime } from '../../api/lifetime.js';
import type { Bytes } from '../../api/types.js';
import { isBytes, joinBytes } from '../../base/bytes.js';
import { overLimit, wrongType } from '../../base/errors.js';
import { bytesOf } from '../../formats/text.js';
import { Message, type Settings } from './message.js';
import { Source } from './source.js';

/** A whole result is in memory twice. */
const MOST_BYTES = 2 ** 30;

export interface SaltedDecryptor {
  /** Takes bytes or base64, and gives the next bytes of the result. Nothing authenticates them. */
  update(data: string | Uint8Array): Bytes;
  /** Gives the last bytes, and wipes the key. If it throws, discard all that `update` gave. */
  final(): Bytes;
  /** Wipes the password and the key. */
  destroy(): void;
}

function checkPiece(data: unknown): string | Uint8Array {
  if (typeof data === 'string') return data;
  if (!isBytes(data)) throw wrongType('data', 'string or Uint8Array', data);
  return checkBytes(data, 'data');
}

/** Wipes the parts that it copies. */
function joined(parts: Bytes[]): Bytes {
  const filled = parts.filter((part) => part.length > 0);
  if (filled.length === 1) return filled[0];
  const result = joinBytes(filled);
  for (const part of filled) part.fill(0);
  return result;
}

export function createDecryptor(password: unknown, settings: Settings): SaltedDecryptor {
  const parts: Bytes[] = [];
  const message = new Message(settings, bytesOf(password, 'password'), (it) => parts.push(it));
  const lifetime = new Lifetime('the decryptor', () => message.wipe());
  const source = new Source(settings.salt === undefined, (bytes) => message.update(bytes));

  /** Gives what `work` adds to `parts`. A failure ends the decryptor. */
  function gather(work: () => void): Bytes {
    try {
      lifetime.use(work);
      return joined(parts.splice(0));
    } catch (error) {
      for (const part of parts.splice(0)) part.fill(0);
      lifetime.end();
      throw error;
    }
  }

  return {
    update(data, ...surplus: []) {
      checkNoSurplusButIndex(surplus, 'update(data)');
      const piece = checkPiece(data);
      return gather(() => source.update(piece));
    },
    final(...surplus: []) {
      checkNoSurplus(surplus, 'final(), after update(data)');
      return gather(() => {
        lifetime.end();
        source.final();
        message.final();
      });
    },
    destroy: () => lifetime.end(),
  };
}

export function decryptWhole(password: unknown, data: unknown, settings: Settings): Bytes {
  const whole = checkPiece(data);
  if (whole.length > MOST_BYTES) {
    throw overLimit('data', '1 GiB (saltedDecryptor takes more)', whole.length);
  }
  const decryptor = createDecryptor(password, settings);
  const first = decryptor.update(whole);
  try {
    return joined([first, decryptor.final()]);
  } catch (error) {
    first.fill(0);
    throw error;
  }
}
