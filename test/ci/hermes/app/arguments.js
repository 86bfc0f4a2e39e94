import { seal } from 'fleetcipher';

const HOOK = Symbol.for('fleetcipher.addon');

/** The addon's exports, and the frame that the library passes to them. */
function watchAddon() {
  const addon = globalThis[HOOK]();
  let frame;
  function run(...args) {
    [frame] = args;
    addon.run(...args);
  }
  globalThis[HOOK] = () => ({ ...addon, run });
  seal(new Uint8Array(32).fill(7), new Uint8Array(1));
  return { addon, frame };
}

/** Calls each function of the addon with values that the library never passes. Counts the codes. */
export function oddArguments({ kinds }) {
  const { addon, frame } = watchAddon();
  const values = [
    ...[undefined, null, true, 0, -1, 2 ** 32, Number.NaN, Infinity, 1n, 'text', Symbol('symbol')],
    ...[{}, [], () => {}, Object.create(Uint8Array.prototype), new Proxy(new Uint8Array(8), {})],
    ...[new ArrayBuffer(0), frame, new DataView(frame), new Float64Array(8)],
    ...[new Uint8Array(0), new Uint8Array(frame, 1), new Uint8Array(300).fill(255)],
  ].slice(0, kinds);
  const lists = values.flatMap((a) =>
    values.flatMap((b) => [
      [a, b, b],
      [frame, a, b],
    ]),
  );

  const errors = {};
  for (const call of Object.values(addon).filter((it) => typeof it === 'function')) {
    for (const list of [[], ...lists]) {
      try {
        call(...list);
      } catch (error) {
        const kind = `${error.name} ${error.code}`;
        errors[kind] = (errors[kind] ?? 0) + 1;
      }
    }
  }
  return errors;
}
