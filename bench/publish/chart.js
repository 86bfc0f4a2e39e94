// The README's chart: bars of throughput at 1 MiB, as SVG.

/** @typedef {import('../report.js').Result} Result */

/** Each panel has a scale of its own, and shows some peers of some rows, as `[row, label, peer]`. */
const PANELS = [
  {
    engine: 'native',
    title: 'native engine (Node, Bun, Deno)',
    rows: [
      ['aegis128l encrypt, 1 MiB, into output', 'AEGIS-128L', 'libsodium.js'],
      ['gcm encrypt, 1 MiB, into output', 'AES-256-GCM', 'OpenSSL'],
      ['chacha20poly1305 encrypt, 1 MiB, into output', 'ChaCha20-Poly1305', 'OpenSSL'],
      ['xchacha20poly1305 encrypt, 1 MiB, into output', 'XChaCha20-Poly1305', 'sodium-native'],
    ],
  },
  {
    engine: 'wasm',
    title: 'wasm engine (browsers, Workers)',
    rows: [
      ['aegis128l encrypt, 1 MiB', 'AEGIS-128L', 'libsodium.js'],
      ['gcm encrypt, 1 MiB', 'AES-256-GCM', 'noble'],
      ['xchacha20poly1305 encrypt, 1 MiB', 'XChaCha20-Poly1305', 'noble'],
    ],
  },
  {
    engine: 'js',
    title: 'js engine (no WebAssembly)',
    rows: [
      ['gcm encrypt, 1 MiB', 'AES-256-GCM', 'noble'],
      ['xchacha20poly1305 encrypt, 1 MiB', 'XChaCha20-Poly1305', 'noble'],
    ],
  },
];

const WIDTH = 720;
const BARS_AT = 170;
const LONGEST_BAR = 390;
const BAR_HEIGHT = 15;

/** @param {number} x @param {number} y @param {string} content @param {string} [attributes] */
const text = (x, y, content, attributes = '') =>
  `<text x="${x}" y="${y}"${attributes}>${content}</text>`;

/** @param {Result[]} results of one host @param {string} caption */
export function chart(results, caption) {
  const shapes = [
    text(16, 26, 'Encrypting 1 MiB, in GB/s. Each panel has its own scale.', ' font-weight="bold"'),
  ];
  let y = 40;
  for (const { engine, title, rows } of PANELS) {
    const pairs = rows.map(([name, label, peer]) => {
      const found = results.find(
        (r) => r.engine === engine && r.name === name && 'peer' in r && r.peer === peer,
      );
      if (!found || !('peer' in found))
        throw new Error(`no result for ${name} beside ${peer} on ${engine}`);
      const ours = found.bytes / found.ourNs;
      return { label, bars: { fleetcipher: ours, [peer]: ours / found.ratio } };
    });
    const fastest = Math.max(...pairs.flatMap(({ bars }) => Object.values(bars)));
    shapes.push(text(16, y + 20, title, ' font-weight="bold"'));
    y += 30;
    for (const { label, bars } of pairs) {
      shapes.push(text(16, y + BAR_HEIGHT + 4, label));
      for (const [name, rate] of Object.entries(bars)) {
        const length = Math.round((LONGEST_BAR * rate) / fastest);
        const fill = name === 'fleetcipher' ? '#0b62c4' : '#a8b0b9';
        shapes.push(
          `<rect x="${BARS_AT}" y="${y}" width="${length}" height="${BAR_HEIGHT - 1}" fill="${fill}"/>`,
        );
        shapes.push(
          text(BARS_AT + length + 6, y + 11, `${rate.toFixed(rate < 0.1 ? 3 : 2)} ${name}`),
        );
        y += BAR_HEIGHT;
      }
      y += 8;
    }
  }
  shapes.push(text(16, y + 18, caption, ' fill="#57606a"'));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 32}" width="${WIDTH}" font-family="sans-serif" font-size="12" fill="#1f2328">`,
    '<title>The speed of fleetcipher beside other libraries</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
