/** The buffers that `allocShared` made. Where there is a pool, calls use them where they lie. */
export const sharedBuffers: WeakSet<ArrayBufferLike> = /* @__PURE__ */ new WeakSet();

export function isShared(bytes: Uint8Array): boolean {
  return sharedBuffers.has(bytes.buffer);
}
