// So that the benchmark type-checks before this folder's dependencies are installed.

// biome-ignore lint/suspicious/noExplicitAny: the races call ciphers by name
export const noble: Record<string, any>;
