// Typing that WebDriver has no command for. A whole text is put in on a trusted press of Shift, so that `guard.js` sees
// where it lands. The app sees neither that key nor those that call up GTK's input method.

import { focusedElement } from '../tree.js';
import { IS_WEBKIT } from './focus.js';
import { world } from './world.js';

/** @type {string | undefined} */
let armed;
let isSwallowing = false;
/** @type {'key' | 'enter' | undefined} */
let composing;

/** @param {string} text */
function insert(text) {
  // Only WebKit announces a command as it does typing, and editors that keep a model of their own wait for that.
  const announcement = new InputEvent('beforeinput', { inputType: 'insertText', data: text, bubbles: true, cancelable: true, composed: true });
  if (!text || !(IS_WEBKIT || focusedElement()?.dispatchEvent(announcement))) return;
  // Firefox would put a line break into rich text as white space.
  const lines = !IS_WEBKIT && focusedElement()?.matches(':not(input, textarea)') ? text.split('\n') : [text];
  lines.forEach((line, at) => {
    if (at) document.execCommand('insertParagraph');
    document.execCommand('insertText', false, line);
  });
}

/** @param {KeyboardEvent} event */
function onShift(event) {
  if (event.key !== 'Shift' || (armed === undefined && !isSwallowing)) return;
  event.stopImmediatePropagation();
  const text = armed;
  [armed, isSwallowing] = [undefined, event.type === 'keydown'];
  if (isSwallowing) insert(text ?? '');
}

/** @param {KeyboardEvent} event */
function onComposingKey(event) {
  if (composing === 'key' && ['Control', 'Shift', 'U'].includes(event.key)) event.stopImmediatePropagation();
  if (composing !== 'enter') return;
  // GTK keeps its name from the page. Safari does not, and a chat box that sends on it is what the step is to expose.
  Object.defineProperties(event, { key: { value: 'Enter' }, code: { value: 'Enter' } });
  composing = undefined;
}

/** After the guard's listeners, which stop a key that has missed. */
export function listenForKeys() {
  for (const type of /** @type {const} */ (['keydown', 'keyup'])) {
    world.addEventListener(type, onShift, true);
    world.addEventListener(type, onComposingKey, true);
  }
}

/** @param {string} text */
export function insertOnShift(text) {
  listenForKeys();
  armed = text;
  return true;
}

/** @param {'key' | 'enter'} next */
export function expectComposition(next) {
  listenForKeys();
  composing = next;
}
