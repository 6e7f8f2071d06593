// Typing that WebDriver has no command for: a whole text at once, and an input method. Each is done on a trusted press
// of Shift, so that `guard.js` sees where the input lands. The app does not see that key.

import { focusedElement } from '../tree.js';
import { IS_WEBKIT } from './focus.js';
import { world } from './world.js';

const TRAVELS = { bubbles: true, cancelable: true, composed: true };
/** Every key that an input method takes for itself has this code. */
const TAKEN_BY_IME = { keyCode: 229, which: 229, isComposing: true };

/** @type {(() => void) | undefined} */
let armed;
let isSwallowing = false;
let composed = '';

/** @param {Event} event */
const fire = (event) => focusedElement()?.dispatchEvent(event);

const TYPING = {
  /** @param {string} text */
  insert(text) {
    // Only WebKit announces a command as it does typing, and editors that keep a model of their own wait for that.
    const announcement = new InputEvent('beforeinput', { inputType: 'insertText', data: text, ...TRAVELS });
    if (!text || !(IS_WEBKIT || fire(announcement))) return;
    // Firefox would put a line break into rich text as white space.
    const lines = !IS_WEBKIT && focusedElement()?.matches(':not(input, textarea)') ? text.split('\n') : [text];
    lines.forEach((line, at) => {
      if (at) document.execCommand('insertParagraph');
      document.execCommand('insertText', false, line);
    });
  },

  /** A key that brings the composition to this text. @param {string} text */
  compose(text) {
    fire(new KeyboardEvent('keydown', { key: 'Process', ...TAKEN_BY_IME, isComposing: !!composed, ...TRAVELS }));
    if (!composed) fire(new CompositionEvent('compositionstart', TRAVELS));
    fire(new CompositionEvent('compositionupdate', { data: text, ...TRAVELS }));
    document.execCommand('insertText', false, text.slice(composed.length));
    composed = text;
    fire(new KeyboardEvent('keyup', { key: 'Process', ...TAKEN_BY_IME, ...TRAVELS }));
  },

  /** The Enter that ends it. @param {string} text */
  commit(text) {
    composed = '';
    fire(new KeyboardEvent('keydown', { key: 'Enter', code: 'Enter', ...TAKEN_BY_IME, ...TRAVELS }));
    fire(new CompositionEvent('compositionend', { data: text, ...TRAVELS }));
    fire(new KeyboardEvent('keyup', { key: 'Enter', code: 'Enter', keyCode: 13, ...TRAVELS }));
  },
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key !== 'Shift' || (!armed && !isSwallowing)) return;
  event.stopImmediatePropagation();
  const type = armed;
  [armed, isSwallowing] = [undefined, event.type === 'keydown'];
  if (isSwallowing) type?.();
}

/** After the guard's listeners, which stop a key that has missed. */
export function listenForShift() {
  for (const type of /** @type {const} */ (['keydown', 'keyup'])) world.addEventListener(type, onKey, true);
}

/** @param {keyof typeof TYPING} how @param {string} text */
export function typeOnShift(how, text) {
  listenForShift();
  armed = () => TYPING[how](text);
  return true;
}
