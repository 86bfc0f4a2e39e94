// How a keyring gives its keys to streams and files, which so import none of its code.

/** The name of a ring's hidden method. It is registered, so that rings cross from CommonJS to ESM. */
export const RING_KEYS: unique symbol = /* @__PURE__ */ Symbol.for('fleetcipher.ringKeys');

/** The ring's own arrays, which `destroy` wipes. Whoever needs one later copies it at once. */
export interface RingKeys {
  readonly current: number;
  readonly byId: ReadonlyMap<number, Uint8Array>;
  /** Throws if the current key may only decrypt, as one that reads as words. */
  checkCurrent(): void;
}

export interface HasRingKeys {
  /** Throws `ERR_DESTROYED` if the ring was destroyed. */
  [RING_KEYS](): RingKeys;
}

/** The keys of `value`, if it is a ring. */
export function ringKeysOf(value: unknown): RingKeys | undefined {
  return (value as Partial<HasRingKeys> | null | undefined)?.[RING_KEYS]?.();
}
