const told: Set<string> = /* @__PURE__ */ new Set();

/** For a slip that cannot be an error, because programs may depend on its result. */
export function warnOnce(message: string): void {
  if (told.has(message)) return;
  told.add(message);
  // Bare Hermes has no console.
  globalThis.console?.warn(`fleetcipher: ${message}`);
}
