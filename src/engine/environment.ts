interface Host {
  process?: { env?: Record<string, string | undefined> };
  Deno?: { permissions?: { querySync(request: object): { state: string } } };
}

/** An environment variable, where there are any and reading one needs no prompt. */
export function setting(variable: string): string | undefined {
  const { process, Deno } = globalThis as Host;
  const state = Deno?.permissions?.querySync({ name: 'env', variable }).state;
  return !state || state === 'granted' ? process?.env?.[variable] : undefined;
}
