interface Host {
  process?: { env?: Record<string, string | undefined> };
  Deno?: { permissions?: { querySync(request: object): { state: string } } };
}

/** False where Deno would refuse `request`, or stop to ask the user. */
export function isPermitted(request: object): boolean {
  const state = (globalThis as Host).Deno?.permissions?.querySync(request).state;
  return !state || state === 'granted';
}

/**
 * An environment variable, where there are any and reading one needs no prompt. A page has none, and
 * sets a global of that name.
 */
export function setting(variable: string): string | undefined {
  const global = (globalThis as Record<string, unknown>)[variable];
  // An element with such an id is a global too.
  if (typeof global === 'string') return global;
  if (!isPermitted({ name: 'env', variable })) return undefined;
  return (globalThis as Host).process?.env?.[variable];
}
