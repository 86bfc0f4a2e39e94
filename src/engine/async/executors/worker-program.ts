// The script of a Worker that derives keys. It is text, so that no bundler has to find it and none
// can change it. All its cryptography is in the module that it is sent: `crates/wasm/src/kdf.rs`.

/** A Worker takes one at a time, and the message `abandon` ends it early. */
export interface Order {
  readonly module: WebAssembly.Module;
  /** The KDF's number. Orders with the same one have the same module. */
  readonly algorithm: number;
  /** From `encodeRequest`. The Worker wipes it. */
  readonly request: Uint8Array;
  readonly keyLength: number;
  readonly reportsProgress: boolean;
}

/**
 * A fraction of the work, or the end of an order, by when its memory is wiped. That has no key if the
 * work failed or was abandoned. A Worker's first message is such an end, to say that it has started.
 */
export type Reply = number | { readonly key?: Uint8Array };

export const PROGRAM = `
// The work is done in rounds of a few milliseconds. Between them a message can arrive.
const ROUND_MICROSECONDS = 2000;
const { port1, port2 } = new MessageChannel();
const nextPass = () => new Promise((resolve) => {
  port1.onmessage = resolve;
  port2.postMessage(0);
});
// An instance serves again, since its memory would wait long for the garbage collector.
let last;
let running;

async function derive({ module, algorithm, request, keyLength, reportsProgress }) {
  const bytesAt = (address, length) => new Uint8Array(running.memory.buffer, address >>> 0, length);
  try {
    if (last?.algorithm !== algorithm) last = { algorithm, instance: new WebAssembly.Instance(module) };
    running = last.instance.exports;
    const address = running.reserve(request.length);
    if (address === 0) return;
    bytesAt(address, request.length).set(request);
    if (running.begin() !== 0) return;
    for (let fraction; (fraction = running.advance(ROUND_MICROSECONDS)) < 1; await nextPass()) {
      if (reportsProgress) postMessage(fraction);
    }
    if (running.key() !== 0) return bytesAt(running.key(), keyLength).slice();
  } finally {
    request.fill(0);
    running?.end();
    running = undefined;
  }
}

const end = (key) => postMessage({ key }, key ? [key.buffer] : []);
onmessageerror = () => end();
onmessage = ({ data }) => {
  if (data === 'abandon') running?.abandon();
  else derive(data).then(end, () => end());
};
end();
`;
