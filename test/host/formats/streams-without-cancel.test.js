// The same tests where a transformer's `cancel` is never called, as in browsers.

globalThis.TransformStream = class extends TransformStream {
  constructor({ start, transform, flush } = {}, ...strategies) {
    super({ start, transform, flush }, ...strategies);
  }
};
await import('./streams.test.js');
