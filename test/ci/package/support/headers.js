// Reads the headers of addons that cannot run here.

import { readFileSync } from 'node:fs';

/** A string that ends in a zero byte. */
export const textAt = (file, start) => file.toString('latin1', start, file.indexOf(0, start));

/** A 64-bit Windows file. The offsets are those of Microsoft's "PE Format". */
export function readPe(path) {
  const file = readFileSync(path);
  const word = (at) => file.readUInt32LE(at);
  const list = (start, size, count) => Array.from({ length: count }, (_, i) => start + i * size);
  const untilZero = (at, size) => (word(at) === 0 ? [] : [at, ...untilZero(at + size, size)]);

  const header = word(0x3c) + 4;
  const optional = header + 20;
  const sections = list(
    optional + file.readUInt16LE(header + 16),
    40,
    file.readUInt16LE(header + 2),
  );
  /** The place in the file of the address that is stored at `at`. */
  const follow = (at) => {
    const section = sections.findLast((it) => word(it + 12) <= word(at));
    return word(at) - word(section + 12) + word(section + 20);
  };
  const [exported, imported] = [follow(optional + 112), follow(optional + 120)];
  return {
    machine: file.readUInt16LE(header),
    isLibrary: (file.readUInt16LE(header + 18) & 0x2000) !== 0,
    exports: list(follow(exported + 32), 4, word(exported + 24)).map((at) =>
      textAt(file, follow(at)),
    ),
    imports: untilZero(imported, 20).flatMap((library) =>
      untilZero(follow(library), 8).map(
        (at) => `${textAt(file, follow(library + 12))} ${textAt(file, follow(at) + 2)}`,
      ),
    ),
  };
}
