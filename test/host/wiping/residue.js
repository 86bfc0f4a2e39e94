// Finds what a call leaves in memory that depends on its secrets.
//
// Round keys can be bitsliced and a MAC key can be in limbs, so searching for known bytes would
// miss them. Instead a scenario runs twice with different secrets, and memory is compared. Whatever
// differs must be something public, such as the ciphertext.
//
// Import this before the library. It sees every buffer and WebAssembly memory that is made from then
// on: the frames of all three engines, module-level scratch, and each call's own temporaries.

const ARRAYS = ['Uint8', 'Int8', 'Uint16', 'Int16', 'Uint32', 'Int32', 'Float64', 'BigUint64'];
const PlainBytes = Uint8Array;

/** The buffers and WebAssembly memories that may outlive a call. */
const lasting = new Set();
let seen = lasting;

function spyOn(owner, name, memoryOf) {
  const note = (made) => {
    seen?.add(memoryOf(made));
    return made;
  };
  const spy = new Proxy(owner[name], {
    construct: (target, args, newTarget) =>
      note(Reflect.construct(target, args, newTarget === spy ? target : newTarget)),
    apply: (target, self, args) => note(Reflect.apply(target, self, args)),
  });
  owner[name] = spy;
}

for (const kind of ARRAYS) spyOn(globalThis, `${kind}Array`, (array) => array.buffer);
for (const method of ['slice', 'map']) {
  spyOn(Object.getPrototypeOf(PlainBytes).prototype, method, (array) => array.buffer);
}
spyOn(globalThis, 'ArrayBuffer', (buffer) => buffer);
spyOn(globalThis, 'SharedArrayBuffer', (buffer) => buffer);
spyOn(WebAssembly, 'Instance', (instance) => instance.exports.memory);

// Concurrent calls take turns by the clock, and the order of the turns decides which call's public
// header stays in a frame. With a clock that always moves, every operation is a turn of its own.
let now = 0;
Date.now = () => (now += 10);

/** A memory that grows detaches its old buffer. */
const contentOf = (memory) => Buffer.from(memory.byteLength === 0 ? [] : (memory.buffer ?? memory));

/** The memory that outlives calls. */
export const lastingMemory = () =>
  [...lasting].map((memory) => ({ isWasm: 'buffer' in memory, bytes: contentOf(memory) }));

/**
 * The stretches in which `after` differs from `before`, and is not a piece of `known`. The runs may
 * take their scratch buffers in another order, so zeros may also stand where `knownBefore` did.
 */
function differences(before, after, knownBefore, known) {
  const found = [];
  if (before.equals(after)) return found;
  const isPublic = (start, end) =>
    known.includes(after.subarray(start, end)) ||
    (!after.subarray(start, end).some(Boolean) &&
      knownBefore.includes(before.subarray(start, end)));
  for (let end = 0; end < after.length; end++) {
    const start = end;
    while (before[end] !== after[end] && end < after.length) end++;
    if (end > start && !isPublic(start, end)) found.push([start, end]);
  }
  return found;
}

/**
 * Describes each buffer in which `scenario` leaves a residue. It is called with a seed for its
 * secrets, and returns the arrays that are its `own` to wipe, and the bytes that are `known`.
 */
export async function findResidue(scenario, tries = 3) {
  const runs = [];
  for (const seed of [1, 2]) {
    seen = new Set(lasting);
    const { own = [], known = [] } = await scenario(seed);
    for (const { buffer } of [...own, ...known]) seen.delete(buffer);
    runs.push({ seen, known, contents: [...seen].map((memory) => Buffer.from(contentOf(memory))) });
  }
  seen = undefined;
  const [first, second] = runs;
  if (first.contents.length !== second.contents.length) {
    // In either run, the library made something that it may use again, such as a scratch buffer.
    for (const memory of [...first.seen, ...second.seen]) lasting.add(memory);
    return tries > 1 ? findResidue(scenario, tries - 1) : ['the runs allocated differently'];
  }
  const [knownBefore, known] = runs.map((run) => Buffer.concat(run.known));
  return second.contents.flatMap((content, i) => {
    const found = differences(first.contents[i], content, knownBefore, known);
    if (found.length === 0) return [];
    const kind = i < lasting.size ? 'lasting' : 'temporary';
    return `bytes ${found[0][0]} to ${found.at(-1)[1]} of a ${kind} buffer of ${content.length}`;
  });
}
