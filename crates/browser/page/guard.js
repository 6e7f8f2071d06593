// The page can change between choosing a target and the input's arrival. So input is checked as it arrives, and
// input that would miss is kept from the app, which makes it safe to send again.

import { markupOf } from './explain.js';
import { beginLook } from './tree.js';
import { Blocked, isScriptless } from './wait.js';

const GUARDED = {
  pointer: ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu'],
  hover: ['pointermove'],
  keyboard: ['keydown', 'keypress', 'beforeinput', 'keyup'],
};

/**
 * @typedef {object} Watch
 * @property {keyof typeof GUARDED} device
 * @property {() => Element[]} targets What the input may land on. None in a document that it only passes through.
 * @property {() => void} [beforeInput]
 * @property {boolean} [silent] The input may cause no event.
 */

/** @type {(Watch & { landed?: Element, miss?: Blocked, last?: Event, replaced?: boolean }) | undefined} */
let watch;

/** Tells a target that was swept away by some other render from one that the app removed because it was pressed. */
const removals = new MutationObserver(() => {
  if (!watch?.landed || watch.landed.isConnected) return;
  watch.replaced = watch.last?.eventPhase === Event.NONE && watch.last.type.endsWith('down');
  removals.disconnect();
});

/** @param {Event} event */
function inspect(event) {
  if (!watch || !event.isTrusted || !GUARDED[watch.device].includes(event.type)) return;
  watch.last = event;
  if (!watch.landed && !watch.miss) {
    const path = event.composedPath();
    watch.landed = watch.targets().find((target) => path.includes(target));
    if (!watch.landed) watch.miss = missAt(path[0], watch.device);
    else if (watch.device === 'pointer') removals.observe(document, { childList: true, subtree: true });
  } else if (watch.replaced && event.type === 'pointerup') {
    // A press and a release on different elements make no click, so the app has not had one.
    const path = event.composedPath();
    if (watch.targets().some((target) => path.includes(target))) watch.miss = new Blocked('detached');
  }
  if (watch.miss) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (event.type === 'beforeinput') {
    beginLook();
    watch.beforeInput?.();
    watch.beforeInput = undefined;
  }
}

/** @param {EventTarget} hit @param {Watch['device']} device */
function missAt(hit, device) {
  if (device === 'keyboard') return new Blocked('unfocused');
  return hit instanceof Element ? new Blocked('covered', () => ({ by: markupOf(hit) })) : new Blocked('missed');
}

/** Called before the app's scripts run, to be the first to hear, and again since `document.open` drops listeners. */
export function listen() {
  for (const type of [...GUARDED.pointer, ...GUARDED.keyboard]) addEventListener(type, inspect, true);
}

/** @param {Watch} next */
export function guard(next) {
  listen();
  if (next.device === 'hover') addEventListener('pointermove', inspect, { capture: true, once: true });
  watch = next;
}

/** Ends the guard, and gives the reason if the input must be sent again. */
export function endGuard() {
  const ended = watch;
  watch = undefined;
  removals.disconnect();
  if (!ended || ended.miss) return ended?.miss;
  return ended.landed || ended.silent || isScriptless() ? undefined : new Blocked('missed');
}
