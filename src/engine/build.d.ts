// What `scripts/build/bundle.js` fills in.

/** One of these modules exists for each family. Builds without WebAssembly leave both undefined. */
declare module '#wasm/*' {
  const load: (() => import('./backends/backend.js').Backend) | undefined;
  export default load;
  export const compiled: (() => WebAssembly.Module) | undefined;
}

/** The kind of host that this build is for. The last two have no WebAssembly. */
declare const BUILD: 'node' | 'web' | 'workerd' | 'react-native' | 'pure';

/** The package's version. */
declare const VERSION: string;

/**
 * `join` of `node:path`. CommonJS requires it only at the call: bundled into an ES module, it has
 * no `require`, and must still load and go on to WebAssembly.
 */
declare function joinPath(folder: string, file: string): string;
