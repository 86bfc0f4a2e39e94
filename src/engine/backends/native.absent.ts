// Stands in for `native.ts` in the builds for hosts that cannot load an addon.

export const CAN_LOAD_ADDON = false;
export const loadNative = undefined;
