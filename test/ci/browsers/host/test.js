// `node:test` for a page, as far as the tests that run there use it.

const tests = [];

export function test(name, body) {
  tests.push({ name, body });
}

const uncaught = [];
addEventListener('error', ({ message }) => uncaught.push(message));
addEventListener('unhandledrejection', ({ reason }) => uncaught.push(`${reason}`));

/** Gives how many there were, and a line for each failure. */
globalThis.runTests = async () => {
  const failures = [];
  for (const { name, body } of tests) {
    try {
      await body();
    } catch (error) {
      failures.push(`${name}: ${error}\n${error?.stack}`);
    }
  }
  return { count: tests.length, failures: [...failures, ...uncaught] };
};
