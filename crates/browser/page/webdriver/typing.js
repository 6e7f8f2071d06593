// Putting in a whole text at once, which WebDriver has no command for. It is done on a trusted press of Shift, so that
// `guard.js` sees where the input lands. The app sees neither that key nor any other.

import { focusedElement } from '../tree.js';
import { IS_WEBKIT } from './focus.js';
import { world } from './world.js';

/** @type {string | undefined} */
let armed;
let isSwallowing = false;

/** @param {string} text */
function insert(text) {
  // Only WebKit announces a command as it does typing, and editors that keep a model of their own wait for that.
  const announcement = new InputEvent('beforeinput', { inputType: 'insertText', data: text, bubbles: true, cancelable: true, composed: true });
  if (IS_WEBKIT || focusedElement()?.dispatchEvent(announcement)) document.execCommand('insertText', false, text);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key !== 'Shift' || (armed === undefined && !isSwallowing)) return;
  event.stopImmediatePropagation();
  const text = armed;
  [armed, isSwallowing] = [undefined, event.type === 'keydown'];
  if (text && event.type === 'keydown') insert(text);
}

/** After the guard's listeners, which stop a key that has missed. */
export function listenForShift() {
  for (const type of /** @type {const} */ (['keydown', 'keyup'])) world.addEventListener(type, onKey, true);
}

/** @param {string | undefined} text */
export function insertOnShift(text) {
  listenForShift();
  armed = text;
  return true;
}
