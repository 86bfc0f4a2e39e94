// The form that encrypts and decrypts a file.

import { convert, isAgeFile } from './convert.js';
import { element, input, messageOf, say } from './dom.js';

const progress = /** @type {HTMLProgressElement} */ (element('progress'));
const save = /** @type {HTMLAnchorElement} */ (element('save'));

/** @type {File | undefined} */
let file;
/** Set while a file is being converted. @type {AbortController | undefined} */
let running;

/** @param {number} bytes */
function sizeOf(bytes) {
  if (bytes < 1e6) return `${bytes.toLocaleString('en')} bytes`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

/** @param {string} name @param {boolean} isEncrypting */
function resultName(name, isEncrypting) {
  if (isEncrypting) return `${name}.age`;
  return /.\.age$/i.test(name) ? name.slice(0, -'.age'.length) : `${name}.decrypted`;
}

function showAction() {
  const isEncrypting = input('encrypt').checked;
  element('start').textContent = isEncrypting ? 'Encrypt' : 'Decrypt';
  element('confirmation-field').hidden = !isEncrypting;
}

function clearResult() {
  URL.revokeObjectURL(save.href);
  save.hidden = progress.hidden = true;
  say('status', '');
}

/** @param {FileList | null | undefined} files */
async function choose(files) {
  if (running || !files?.length) return;
  if (files.length > 1) return say('status', 'Choose one file at a time.', true);
  const [chosen] = files;
  try {
    input((await isAgeFile(chosen)) ? 'decrypt' : 'encrypt').checked = true;
  } catch {
    return say('status', 'That cannot be read. It may be a folder.', true);
  }
  file = chosen;
  clearResult();
  showAction();
  element('file-name').textContent = file.name;
  element('file-detail').textContent = sizeOf(file.size);
  input('passphrase').focus();
}

/** @param {AbortController | undefined} controller */
function setRunning(controller) {
  running = controller;
  element('fields').toggleAttribute('disabled', Boolean(running));
  element('start').hidden = Boolean(running);
  element('cancel').hidden = !running;
}

/** @param {string} message @param {string} id the field to correct */
function refuse(message, id) {
  say('status', message, true);
  element(id).focus();
}

async function start() {
  if (running) return;
  const isEncrypting = input('encrypt').checked;
  const passphrase = input('passphrase').value;
  if (!file) return refuse('Choose a file first.', 'file');
  if (isEncrypting && passphrase !== input('confirmation').value) {
    return refuse('The passphrases do not match.', 'confirmation');
  }

  const controller = new AbortController();
  const { signal } = controller;
  clearResult();
  setRunning(controller);
  element('cancel').focus();
  progress.hidden = false;
  progress.removeAttribute('value');
  say('status', 'Deriving the key…');

  /** @param {number} fraction */
  function onProgress(fraction) {
    if (!progress.hasAttribute('value'))
      say('status', isEncrypting ? 'Encrypting…' : 'Decrypting…');
    progress.value = fraction;
  }

  try {
    const result = await convert(file, { isEncrypting, passphrase, onProgress, signal });
    setRunning(undefined);
    progress.value = 1;
    say('status', `${isEncrypting ? 'Encrypted' : 'Decrypted'}: ${sizeOf(result.size)}.`);
    save.href = URL.createObjectURL(result);
    element('save-name').textContent = save.download = resultName(file.name, isEncrypting);
    save.hidden = false;
    save.focus();
  } catch (error) {
    setRunning(undefined);
    progress.hidden = true;
    refuse(signal.aborted ? 'Cancelled.' : `Failed: ${messageOf(error)}.`, 'passphrase');
  }
}

export function setUpForm() {
  showAction();
  element('form').addEventListener('submit', (event) => {
    event.preventDefault();
    start();
  });
  element('cancel').addEventListener('click', () => running?.abort());
  for (const id of ['encrypt', 'decrypt']) element(id).addEventListener('change', showAction);
  element('file').addEventListener('change', () => {
    choose(input('file').files);
    // So that choosing the same file again, after another was dropped, is a change.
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
