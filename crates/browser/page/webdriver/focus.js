// WebKit moves the focus to every frame that its driver enters, and does not move it back. This keeps that from the app.

import { world } from './world.js';

export const IS_WEBKIT = navigator.vendor.startsWith('Apple');

const focusWindow = window.focus.bind(window);

/** When the user or the app last brought the focus to this document. */
let focusedAt = 0;

export const lastFocused = () => focusedAt;

/** WebKit lets no script move the focus in a frame of another origin, until the user has done something there. */
export const refusesFocus = () => IS_WEBKIT && !window.frameElement && !navigator.userActivation.hasBeenActive;

/** @param {NonNullable<Call['focus']>} owner Of all the frames that have been asked, the last to be given the focus. */
export function restoreFocus(owner) {
  if (!IS_WEBKIT) return;
  const active = /** @type {HTMLElement | null} */ (document.activeElement);
  if (owner.isHere || focusedAt > owner.since) focusWindow();
  else if (!active?.matches('iframe, frame')) active?.blur();
}

/** @param {() => number} now */
export function followFocus(now) {
  if (!IS_WEBKIT) return;
  for (const type of ['focusin', 'pointerdown']) world.addEventListener(type, (event) => event.isTrusted && (focusedAt = now()), true);
  const hush = (/** @type {Event} */ event) => {
    if (event.isTrusted && event.target === window && (window.length || window !== top)) event.stopImmediatePropagation();
  };
  for (const type of ['focus', 'blur']) world.addEventListener(type, hush, true);
}
