// Giving a page files by their contents, for a browser that cannot be given their paths.

/** @typedef {{ name: string, type: string, base64: string }} Contents */

/** @param {Contents[]} given */
function transferOf(given) {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of given) {
    const binary = atob(base64);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
    transfer.items.add(new File([bytes], name, { type }));
  }
  return transfer;
}

/** Asks `chooser.js`, which says yes by cancelling. @param {string} question @param {unknown} [detail] */
function askChooser(question, detail) {
  return !performance.dispatchEvent(new CustomEvent(`greenroom:${question}`, { detail: JSON.stringify(detail), cancelable: true }));
}

export const files = {
  /** `null` if the input has gone. @param {HTMLInputElement | undefined} input @param {Contents[]} given */
  give(input, given) {
    if (!input) return null;
    input.files = transferOf(given).files;
    input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    input.dispatchEvent(new Event('change', { bubbles: true }));
    return true;
  },

  /** @param {string[]} types @param {Point} point @param {Contents[]} given */
  drag(types, { x, y }, given) {
    let target = document.elementFromPoint(x, y);
    for (let inner; (inner = target?.shadowRoot?.elementFromPoint(x, y)) && inner !== target; ) target = inner;
    const event = { dataTransfer: transferOf(given), clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true };
    for (const type of types) target?.dispatchEvent(new DragEvent(type, event));
    return true;
  },

  forgetChooser: () => askChooser('forget-chooser'),
  /** Whether the open chooser takes many files. `null` if there is none. */
  chooser: () => (askChooser('has-chooser') ? askChooser('takes-many') : null),
  /** @param {Contents[]} given */
  choose: (given) => askChooser('choose', given),
};
