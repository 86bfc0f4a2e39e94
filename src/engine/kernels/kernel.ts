import type { PortableCipher } from '../../portable/driver.js';
import type { Definition } from '../abi.js';
import type { Family } from '../backends/backend.js';

/** An algorithm that each engine implements. */
export interface Kernel {
  readonly family: Family;
  /** Its numbers in the Rust core, and the steps that it has. */
  readonly definition: Definition;
  readonly portable: PortableCipher;
  /** Whether an attached tag comes before the ciphertext. */
  readonly tagFirst?: boolean;
  readonly plan?: undefined;
}
