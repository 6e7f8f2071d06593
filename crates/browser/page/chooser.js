// Stands in for the file chooser. It runs beside the app, since an input that opens one need not be in the document.

import { files } from './files.js';

/** @type {HTMLInputElement | undefined} */
let chooser;

/** @param {Event} event */
function catchClick(event) {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLInputElement) || target.type !== 'file') return;
  // The last listener that the click reaches, whether or not the app stops it on the way.
  const open = (/** @type {Event} */ same) => {
    if (same !== event || event.defaultPrevented) return;
    event.preventDefault();
    chooser = target;
  };
  target.addEventListener('click', open, { once: true });
}

/** @param {string} question @param {(detail: any) => unknown} answer */
function onQuestion(question, answer) {
  performance.addEventListener(`greenroom:${question}`, (event) => {
    if (answer(/** @type {CustomEvent} */ (event).detail)) event.preventDefault();
  });
}

addEventListener('click', catchClick, true);
for (const name of /** @type {const} */ (['click', 'dispatchEvent', 'showPicker'])) {
  const native = HTMLInputElement.prototype[name];
  if (!native) continue;
  /** @this {HTMLInputElement} @param {unknown[]} given */
  const standIn = function (...given) {
    if (this.type === 'file' && name === 'showPicker') return void (chooser = this);
    if (this.type === 'file' && !this.isConnected) this.addEventListener('click', catchClick, true);
    return Reflect.apply(native, this, given);
  };
  Object.defineProperty(HTMLInputElement.prototype, name, { value: standIn, writable: true, configurable: true });
}
onQuestion('forget-chooser', () => (chooser = undefined));
onQuestion('has-chooser', () => chooser);
onQuestion('takes-many', () => chooser?.multiple);
onQuestion('which-chooser', (found) => found.push(chooser));
onQuestion('choose', (given) => files.give(chooser, JSON.parse(given)));
