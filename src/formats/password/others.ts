// What else turns up in a column of password hashes.

const SCHEMES: readonly [start: RegExp, name: string][] = [
  // Behind the label that Django, Spring or LDAP may put first.
  [/^(bcrypt(_sha256)?\$|\{\w+\})?\$2[abxy]?\$|^\$bcrypt/, 'bcrypt'],
  [/^(\$7\$|[${]?scrypt[$:}])/, 'scrypt'],
  [/^[${]?pbkdf2[-_$:}]/, 'PBKDF2'],
  [/^\$g?y\$/, 'yescrypt'],
  [/^\$[56]\$/, 'crypt-SHA'],
  [/^\$(1|apr1)\$/, 'crypt-MD5'],
  [/^\$[PH]\$/, 'phpass'],
];

/** Describes a string that does not begin as Argon2's do. It may be a password, so none is quoted. */
export function whatElse(text: string): string {
  const [, scheme] = SCHEMES.find(([start]) => start.test(text)) ?? [];
  if (scheme) {
    return `it is a ${scheme} hash. Verify it with a ${scheme} library, then store what hashPassword gives`;
  }
  if (text === '') return 'it is empty';
  if (/.\$argon2(id|i|d)\$/.test(text)) return 'remove the label or quote before its "$argon2"';
  if (/=\d+,t=\d+,p=\d/.test(text) && !text.includes('$argon2')) {
    return 'its start is lost. Did a shell or an .env file expand its "$" signs?';
  }
  return 'it does not begin with "$argon2id$", "$argon2i$" or "$argon2d$". The password is the second argument';
}
