// Rewrites a WebAssembly module so that it hashes every operand that can change its timing.

import loadWabt from 'wabt';

const wabt = await loadWabt();

/**
 * Instructions, and the types on top of the stack before each. An operand marked `_` is only data,
 * and of one marked `?` only its truth matters. `select` counts as a branch, since an engine may
 * compile it to one.
 *
 * @type {[RegExp, string[]][]}
 */
const WATCHED = [
  [/^(if|br_if|select)\b/, ['?i32']],
  [/^(br_table|call_indirect)\b/, ['i32']],
  [/^v128\.(store|load\d+_lane)/, ['i32', '_v128']],
  [/^i32\.store/, ['i32', '_i32']],
  [/^i64\.store/, ['i32', '_i64']],
  [/^f32\.store/, ['i32', '_f32']],
  [/^f64\.store/, ['i32', '_f64']],
  [/^\w+\.load/, ['i32']],
  [/^memory\.copy/, ['i32', 'i32', 'i32']],
  [/^memory\.fill/, ['i32', '_i32', 'i32']],
  [/^i32\.(div|rem)/, ['i32', 'i32']],
  [/^i64\.(div|rem)/, ['i64', 'i64']],
];

/** @type {Record<string, string>} */
const AS_I64 = { i64: '', i32: 'i64.extend_i32_u', '?i32': 'i32.eqz i64.extend_i32_u' };

/** Each step is a bijection, so one operand that differs always changes the trace. */
const TRACE = `
  (global $trace (export "trace") (mut i64) (i64.const 0))
  (func $note (param i64)
    (global.set $trace (i64.add (local.get 0)
      (i64.rotl (i64.mul (global.get $trace) (i64.const 0x9e3779b97f4a7c15)) (i64.const 29))))
    (global.set $trace (i64.add (global.get $trace) (i64.const 1))))`;

/** A function that notes its operands and leaves them on the stack. @param {number} index */
function watcher(index) {
  const operands = WATCHED[index][1];
  const types = operands.map((operand) => operand.replace(/[_?]/, '')).join(' ');
  const notes = operands.map((operand, i) => {
    if (operand.startsWith('_')) return '';
    return `local.get ${i} ${AS_I64[operand]} call $note`;
  });
  const results = operands.map((_, i) => `local.get ${i}`);
  return `(func $watch${index} (param ${types}) (result ${types}) ${[...notes, ...results].join(' ')})`;
}

/** @param {string} text @returns {Uint8Array<ArrayBuffer>} */
export const assemble = (text) =>
  new Uint8Array(wabt.parseWat('module.wat', text).toBinary({}).buffer);

/** The result exports the hash as the global `trace`. @param {Uint8Array} binary */
export function instrument(binary) {
  const text = wabt.readWasm(binary, {}).toText({ foldExprs: false });
  // This form has one instruction on a line.
  const lines = text.split('\n').map((line) => {
    const index = WATCHED.findIndex(([pattern]) => pattern.test(line.trimStart()));
    return index < 0 ? line : `call $watch${index} ${line}`;
  });
  const unclosed = lines.join('\n').trimEnd().slice(0, -1);
  return assemble(`${unclosed}${TRACE}${WATCHED.map((_, i) => watcher(i)).join('\n')})`);
}
