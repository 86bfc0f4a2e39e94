// The globals of Node's that the shared tests use, for a page.

export class Buffer extends Uint8Array {
  static alloc = (length, value = 0) => new Buffer(length).fill(value);

  /** Only whether they differ. */
  static compare(a, b) {
    if (a.length !== b.length) return 1;
    for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return 1;
    return 0;
  }

  equals(other) {
    return Buffer.compare(this, other) === 0;
  }
}

export function setImmediate(call) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    call();
  };
  port2.postMessage(0);
  return port1;
}

export function clearImmediate(port) {
  port.onmessage = null;
  port.close();
}
