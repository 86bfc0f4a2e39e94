// So that the page type-checks before `serve.js` has installed this folder's dependency.

type Factory = (key: Uint8Array, nonce: Uint8Array) => { encrypt(data: Uint8Array): Uint8Array };

export const chacha20poly1305: Factory;
export const ctr: Factory;
export const gcm: Factory;
