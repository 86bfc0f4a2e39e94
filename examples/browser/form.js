// The form that encrypts and decrypts a file: its one state, and the events that change it.

import { element, input, messageOf } from './dom.js';
import { convertInWorker, isAgeFile } from './job.js';
import { failure, faultIn, sizeFault } from './state.js';
import { attendTo, render } from './view.js';

/** @import { Inputs, Outcome, State } from './state.js' */

/** A second Enter or Space within this time is taken for part of the one that started the work. */
const DOUBLE_PRESS_MS = 500;

/** @type {State} */
let state = { inputs: fieldValues(), outcome: { phase: 'editing' } };

function fieldValues() {
  return {
    isEncrypting: input('encrypt').checked,
    passphrase: input('passphrase').value,
    confirmation: input('confirmation').value,
  };
}

/** Ends whatever the old outcome held, and draws the new state. @param {State} next */
function setState(next) {
  const [old, { outcome }] = [state.outcome, next];
  state = next;
  if (old.job !== outcome.job) old.job?.abort();
  render(state);
  if (old.phase !== 'running' || outcome.phase !== 'running') attendTo(outcome);
}

/** The only way to change an input, so no result outlives its own. @param {Partial<Inputs>} change */
const edit = (change) =>
  setState({ inputs: { ...state.inputs, ...change }, outcome: { phase: 'editing' } });

/** @param {Outcome} outcome */
const report = (outcome) => setState({ inputs: state.inputs, outcome });

/** @param {string} message */
function refuseFile(message) {
  edit({ file: undefined, isAge: undefined });
  report(failure(message, 'file'));
}

/** @param {FileList | null | undefined} files */
async function choose(files) {
  if (state.outcome.phase === 'running' || !files?.length) return;
  if (files.length > 1) return refuseFile('Choose one file at a time.');
  const [file] = files;
  edit({ file, isAge: undefined });
  input('passphrase').focus();

  const isAge = await isAgeFile(file).catch(() => undefined);
  // Whatever has come of the inputs meanwhile stands.
  if (state.inputs.file !== file || state.outcome.phase !== 'editing') return;
  if (isAge === undefined) return refuseFile('That cannot be read. It may be a folder.');
  edit({ isAge, isEncrypting: state.inputs.isEncrypting && !isAge });
  const tooLong = sizeFault(state.inputs);
  if (tooLong) report(tooLong);
}

async function start() {
  if (state.outcome.phase === 'running') return;
  // A password manager may have filled the fields with no event.
  edit(fieldValues());
  const fault = faultIn(state.inputs);
  if (fault) return report(fault);

  const job = new AbortController();
  const running = /** @type {const} */ ({ phase: 'running', job, startedAt: performance.now() });
  report(running);
  try {
    const result = await convertInWorker(state.inputs, {
      onProgress: (fraction) => report({ ...running, fraction }),
      signal: job.signal,
    });
    report({ phase: 'done', job, ...result });
  } catch (error) {
    if (!job.signal.aborted) report(failure(`Failed: ${messageOf(error)}.`, 'passphrase'));
  }
}

/** Starting moves the focus to Cancel, where a second press would land. @param {KeyboardEvent} event */
function ignoreDoublePress(event) {
  const { outcome } = state;
  const isEarly =
    outcome.phase === 'running' && event.timeStamp < outcome.startedAt + DOUBLE_PRESS_MS;
  if (['Enter', ' '].includes(event.key) && (event.repeat || isEarly)) event.preventDefault();
}

export function setUpForm() {
  render(state);
  element('form').addEventListener('submit', (event) => {
    event.preventDefault();
    start();
  });
  for (const id of ['encrypt', 'decrypt', 'passphrase', 'confirmation']) {
    element(id).addEventListener('input', () => edit(fieldValues()));
  }
  element('cancel').addEventListener('click', () => report(failure('Cancelled.', 'passphrase')));
  // Enter clicks as it goes down, and Space as it comes up.
  element('cancel').addEventListener('keydown', ignoreDoublePress);
  element('cancel').addEventListener('keyup', ignoreDoublePress);
  element('file').addEventListener('change', () => {
    choose(input('file').files);
    // So that choosing the same file again is a change.
    input('file').value = '';
  });

  // Anywhere on the page, since the browser would otherwise leave it to show the file.
  for (const type of ['dragover', 'dragleave', 'drop']) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      element('drop').classList.toggle('over', type === 'dragover');
      if (type === 'drop') choose(/** @type {DragEvent} */ (event).dataTransfer?.files);
    });
  }
}
