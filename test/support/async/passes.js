/** How many times the event loop goes round while `call` runs. */
export async function passesDuring(call) {
  let passes = 0;
  let next = setImmediate(function count() {
    passes++;
    next = setImmediate(count);
  });
  await call().finally(() => clearImmediate(next));
  return passes;
}
