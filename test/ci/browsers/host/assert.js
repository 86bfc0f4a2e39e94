// `node:assert/strict` for a page.

function fail(message) {
  throw message instanceof Error ? message : new Error(message);
}

const ok = (value, message = 'not true') => value || fail(message);

function equal(actual, expected, message = `${actual} is not ${expected}`) {
  ok(Object.is(actual, expected), message);
}

function match(error, expected) {
  if (typeof expected === 'function') return ok(expected(error), `unexpected ${error}`);
  for (const [name, value] of Object.entries(expected)) equal(error[name], value);
}

function throws(call, expected) {
  try {
    call();
  } catch (error) {
    return match(error, expected);
  }
  fail('it did not throw');
}

const rejects = (promise, expected) =>
  promise.then(
    () => fail('it did not reject'),
    (error) => match(error, expected),
  );

const deepEqual = (actual, expected) => equal(JSON.stringify(actual), JSON.stringify(expected));

export default { ok, equal, deepEqual, throws, rejects, fail };
