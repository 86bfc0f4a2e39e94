/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const input = (id) => /** @type {HTMLInputElement} */ (element(id));

/** Shows text, never markup. @param {string} id @param {string} text */
export function say(id, text, isError = false) {
  // A screen reader would read the same text out again.
  if (element(id).textContent !== text) element(id).textContent = text;
  element(id).classList.toggle('error', isError);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
