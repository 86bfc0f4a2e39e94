import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decryptSalted } from 'fleetcipher/compat/openssl-enc';
import { assertBytes, hex, seeded } from '../../support/bytes.js';
import { temporaryFolder } from '../../support/package.js';

const input = seeded('openssl').bytes(70_001);

const COMMANDS = {
  '-aes-256-cbc': undefined,
  '-aes-256-cbc -pbkdf2': { pbkdf2: true },
  '-aes-256-cbc -md md5': { digest: 'md5' },
  '-aes-256-cbc -md md5 -pbkdf2': { digest: 'md5', pbkdf2: true },
  '-aes128 -md sha1': { cipher: 'aes128', digest: 'sha1' },
  '-aes-192-ctr -md sha512 -iter 77': { cipher: 'aes-192-ctr', digest: 'sha512', iterations: 77 },
  '-aes-128-ecb -pbkdf2': { cipher: 'aes-128-ecb', pbkdf2: true },
  '-aes-256-ofb': { cipher: 'aes-256-ofb' },
  '-aes-256-cfb': { cipher: 'aes-256-cfb' },
  '-aes-128-cfb8': { cipher: 'aes-128-cfb8' },
  '-aes-256-cbc -nosalt': { salt: null },
  '-aes-256-ctr -nosalt -pbkdf2': { cipher: 'aes-256-ctr', salt: null, pbkdf2: true },
  '-aes-256-cbc -S 112233': { salt: hex('112233') },
  '-aes-256-cbc -S 112233445566778899': { salt: hex('112233445566778899'), saltLength: 8 },
  '-chacha20 -pbkdf2': { cipher: 'chacha20', pbkdf2: true },
};

for (const [flags, options] of Object.entries(COMMANDS)) {
  test(`openssl enc ${flags}`, () => {
    for (const form of [[], ['-a'], ['-a', '-A']]) {
      const args = ['enc', ...flags.split(' '), ...form, '-pass', 'pass:pässword'];
      const file = execFileSync('openssl', args, { input, stdio: 'pipe' });
      assertBytes(decryptSalted('pässword', file, options), input);
      if (form.length > 0) assertBytes(decryptSalted('pässword', String(file), options), input);
    }
  });
}

test('-pass file: keeps the carriage return of a Windows line, as the manual says', () => {
  const path = join(temporaryFolder(), 'password.txt');
  writeFileSync(path, 'pässword\r\n');
  const args = ['enc', '-aes-256-cbc', '-pass', `file:${path}`];
  const file = execFileSync('openssl', args, { input, stdio: 'pipe' });
  assertBytes(decryptSalted('pässword\r', file), input);
});
