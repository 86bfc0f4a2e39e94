// What else turns up in a column of password hashes. It may be a password, so nothing is quoted.

/** What happened to a hash on its way here, if that can be seen. */
export function damageTo(text: string): string | undefined {
  if (/%24.*%24/.test(text)) return 'its "$" signs are escaped as "%24". Undo that';
  if (!text.includes('$')) return undefined;
  const isEachIn = (escaped: string): boolean => !text.split(escaped).join('').includes('$');
  if (isEachIn('$$')) return 'each "$" is doubled, as for Compose or Make. Undo that';
  if (isEachIn('\\$')) return 'each "$" has a backslash before it. Remove those';
  return /\s/.test(text) ? 'it has a space or a line break inside' : undefined;
}

const SCHEMES: readonly [shape: RegExp, name: string][] = [
  [/^\$bcrypt/, 'a bcrypt hash in the form of passlib or PHC'],
  [/^(\$7\$|[${]?scrypt[$:}])/, "a scrypt hash in another form than Django's"],
  [/^[${]?pbkdf2[-_$:}]/, "a PBKDF2 hash in another form than Django's"],
  [/^\$g?y\$/, 'a yescrypt hash'],
  [/^\$[56]\$/, 'a crypt-SHA hash'],
  [/^\$(1|apr1)\$/, 'a crypt-MD5 hash'],
  [/^\$[PH]\$/, 'a phpass hash'],
  [/^(md5|sha1)\$/, 'a salted MD5 or SHA-1 digest'],
  [/^[\da-f]{32,128}$/i, 'a bare digest in hex'],
];

const CAUSES: readonly [shape: RegExp, cause: string][] = [
  [/^$/, 'it is empty'],
  [
    /.\$(argon2(id|i|d)|2[aby])\$|^["'](pbkdf2_|scrypt\$)/,
    'remove the label or quote before its start',
  ],
  [/=\d+,t=\d+,p=\d/, 'its start is lost. Did a shell or an .env file expand its "$" signs?'],
  [
    /^[\da-f]{32}:[\da-f]{128}$/,
    `it looks like better-auth's "salt:hash", which does not state its costs. docs/recipes.md converts it`,
  ],
  [/^![A-Za-z\d]{40}$/, "it looks like Django's mark for an account that has no password"],
];

/** Describes a string that no reader knows. */
export function whatElse(text: string): string {
  const [, scheme] = SCHEMES.find(([shape]) => shape.test(text)) ?? [];
  if (scheme) {
    return `it looks like ${scheme}. Verify it with its own library, then store what hashPassword gives`;
  }
  const [, cause] = CAUSES.find(([shape]) => shape.test(text)) ?? [];
  const guess = /[$:]/.test(text) ? '' : '. If it is the password, that is the second argument';
  return cause ?? `it does not begin as those of Argon2, bcrypt or Django do${guess}`;
}
