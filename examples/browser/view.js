// Draws the form from its state.

import { element, input, say } from './dom.js';
import { actionNote, resultName, sizeOf, statusOf } from './state.js';

/** @param {string} id @param {string} name @param {string | number | undefined} value */
function setAttribute(id, name, value) {
  if (value === undefined) element(id).removeAttribute(name);
  else element(id).setAttribute(name, String(value));
}

/** @param {import('./state.js').State} state */
export function render(state) {
  const { inputs, outcome } = state;
  const { file, isEncrypting } = inputs;
  const running = outcome.phase === 'running' ? outcome : undefined;
  const done = outcome.phase === 'done' ? outcome : undefined;

  element('fields').toggleAttribute('disabled', Boolean(running));
  say('file-name', file?.name ?? 'Choose a file');
  say('file-detail', file ? sizeOf(file.size) : 'or drop one anywhere on this page');
  input(isEncrypting ? 'encrypt' : 'decrypt').checked = true;
  say('action-note', actionNote(inputs));
  element('confirmation-field').hidden = !isEncrypting;

  // The main button keeps its place, so that the second half of a double click misses Cancel.
  say('start', isEncrypting ? 'Encrypt' : 'Decrypt');
  setAttribute('start', 'aria-disabled', running && 'true');
  element('cancel').hidden = element('progress').hidden = !running;
  setAttribute('progress', 'value', running?.fraction);
  say('status', statusOf(state), outcome.phase === 'failed');

  element('save').hidden = !done;
  setAttribute('save', 'href', done?.url);
  setAttribute('save', 'download', done && resultName(inputs));
  say('save-name', done ? resultName(inputs) : '');
}

/** Moves the focus to the next thing to do, and the news into sight. @param {import('./state.js').Outcome} outcome */
export function attendTo(outcome) {
  if (outcome.phase === 'editing') return;
  const next =
    outcome.phase === 'failed' ? outcome.field : { running: 'cancel', done: 'save' }[outcome.phase];
  element(next).focus();
  element('outcome').scrollIntoView({ block: 'nearest' });
}
