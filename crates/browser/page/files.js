// The page's part in an upload, in any browser but Chromium on this machine.

/** @typedef {{ path: string, name: string, type: string, base64: string }} Contents */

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

/** A browser sends no event when a person picks the files that the input holds already. @param {HTMLInputElement} input @param {string[]} paths */
function holdsAlready(input, paths) {
  const given = Symbol.for('greenroom.files');
  const holds = !!input.files?.length && Reflect.get(input, given) === paths.join('\0');
  Reflect.set(input, given, paths.join('\0'));
  return holds;
}

/** Asks `chooser.js`, which says yes by cancelling. @param {string} question @param {unknown} [detail] */
function askChooser(question, detail) {
  return !performance.dispatchEvent(new CustomEvent(`greenroom:${question}`, { detail: JSON.stringify(detail), cancelable: true }));
}

export const files = {
  /**
   * WebDriver adds to the files that an input has, and knows none that is outside the document. `true` if all is done.
   * @param {HTMLInputElement | undefined} input @param {string[]} paths
   */
  ready(input, paths) {
    if (!input) return null;
    if (holdsAlready(input, paths)) return true;
    input.value = '';
    if (input.isConnected) return input;
    const root = input.getRootNode({ composed: true });
    const holder = Object.assign(document.createElement('div'), { hidden: true });
    document.documentElement.appendChild(holder).append(root);
    const leave = () => {
      holder.replaceChildren();
      holder.remove();
    };
    holder.addEventListener('change', leave, true);
    for (const type of ['input', 'change']) holder.addEventListener(type, (event) => event.stopPropagation());
    return input;
  },

  /** `null` if the input has gone. @param {HTMLInputElement | undefined} input @param {Contents[]} given */
  give(input, given) {
    if (!input) return null;
    if (holdsAlready(input, given.map(({ path }) => path))) return true;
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
  /** Only where Greenroom's scripts share the app's world. */
  chooserInput() {
    /** @type {HTMLInputElement[]} */
    const found = [];
    performance.dispatchEvent(new CustomEvent('greenroom:which-chooser', { detail: found }));
    return found[0];
  },
  /** @param {Contents[]} given */
  choose: (given) => askChooser('choose', given),
};
