const { answers, asyncAnswers, bytes, hex } = require('./answers.cjs');

/** `engine()` speaks for one family. Counting modules shows that none of the rest fell back. */
function watchWasm() {
  const modules = new Set();
  if (typeof WebAssembly === 'undefined') return modules;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, [module, imports]) {
      const instance = new Instance(module, imports);
      if (instance.exports.memory) modules.add(module);
      return instance;
    },
  });
  return modules;
}

function sealAndOpen({ generateKey, seal, open }) {
  try {
    const key = generateKey();
    return hex(open(key, seal(key, bytes(4, 0))));
  } catch (error) {
    return error.code ?? String(error);
  }
}

/** Not by `Response`, which in Node needs WebAssembly. */
async function through({ readable, writable }, data) {
  const writer = writable.getWriter();
  const chunks = [];
  const sink = new WritableStream({ write: (chunk) => void chunks.push([...chunk]) });
  await Promise.all([writer.write(data), writer.close(), readable.pipeTo(sink)]);
  return Uint8Array.from(chunks.flat());
}

/** Both formats, over more than one chunk. */
async function streamsRoundTrip({ stream, age }) {
  if (typeof TransformStream === 'undefined') return 'no streams';
  const [key, data] = [bytes(32, 1), bytes(70_000, 4)];
  const pairs = [
    [stream.encryptStream(key), stream.decryptStream(key)],
    [age.ageEncryptStream('passphrase', { workFactor: 4 }), age.ageDecryptStream('passphrase')],
  ];
  for (const [encrypt, decrypt] of pairs) {
    const opened = await through(decrypt, await through(encrypt, data));
    if (opened.length !== data.length || opened.some((byte, i) => byte !== data[i])) return false;
  }
  return true;
}

/** A stored token, and stored password strings. */
async function storedData({ keyring, password }) {
  const ring = keyring.keyring({
    2164392708: '000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f',
  });
  const token =
    'AYECAwTETpLnnfr_uIb2Rm_1RVui5_RKn9TpoVJSh_zLHzuJorgaF57BZ2zMhVEdRPByTh-0wP1A29W6sRCwelY';
  const hash =
    '$argon2id$v=19$m=64,t=2,p=2$RwtGgAP4Co3Z0LxBOXm9iw$09YayiHaonrUJfQ6Wr56r/4kXOXEoQFRHSBY1plxlUo';
  const bcrypt = '$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW';
  return [
    ring.openText(token, 'users.note:17:\xe9'),
    (await password.verifyPassword(hash, 'correct h\xf6rse')) &&
      (await password.verifyPassword(bcrypt, 'U*U')),
  ];
}

/** What `assertReport` in ../support/report.js judges, as one line of JSON. */
exports.report = async function report(library) {
  try {
    const modules = watchWasm();
    return JSON.stringify({
      engine: library.engine(),
      answers: { ...answers(library), ...(await asyncAnswers(library)) },
      seal: sealAndOpen(library),
      stored: await storedData(library),
      streams: await streamsRoundTrip(library),
      wasmModules: modules.size,
    });
  } catch (error) {
    return JSON.stringify({ error: `${error}\n${error.stack}` });
  }
};
