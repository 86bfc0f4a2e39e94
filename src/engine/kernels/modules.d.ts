// `scripts/build/bundle.js` makes one of these modules for each family and each kind of host.
declare module '#wasm/*' {
  const load: (() => import('../backends/backend.js').Backend) | undefined;
  export default load;
  export const compiled: (() => WebAssembly.Module) | undefined;
}

/** Whether this build has the js engine alone. The build fills it in. */
declare const IS_PURE: boolean;
