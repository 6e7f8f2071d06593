// Waiting: look at the page, and look again whenever it changes.

import { beginLook, hasLookedBeyond, rootsOf } from './tree.js';

const CHANGES = ['input', 'change', 'focusin', 'focusout', 'load', 'error', 'toggle', 'transitionend', 'animationend', 'DOMContentLoaded', 'hashchange', 'popstate'];

/** Some changes announce themselves in no way: a property set by script, `pushState`, a new shadow root. */
const PULSE_MS = 50;
const FRAME_MS = 16;
/** How long what the engine has told of other documents is relied on. */
const HEARSAY_MS = 100;

/** In a frame that is sandboxed without scripts no timer or listener ever runs, and nothing changes either. */
export const isScriptless = () => matchMedia('(scripting: none)').matches;

/** Thrown by a look that cannot say yes. The details may be costly, so only those of the last look are worked out. */
export class Blocked extends Error {
  /** @param {string} reason @param {() => object} [details] @param {boolean} [final] There is no use in waiting. */
  constructor(reason, details = () => ({}), final = false) {
    super(reason);
    this.details = details;
    this.final = final;
  }
}

/** @param {string} why */
export function unfit(why) {
  return new Blocked('unfit', () => ({ why }), true);
}

/** @type {Set<string>} */
const passwords = new Set();

/** @param {Element} element */
export function notePassword(element) {
  if (element instanceof HTMLInputElement && element.matches('[type=password], [autocomplete$=-password]')) {
    passwords.add(element.value.toWellFormed());
  }
}

/** The element that the engine is to work on itself: a frame to enter, or an input to give files. @type {Element | undefined} */
let handedOver;

/** @param {Element} element */
export function handOver(element) {
  handedOver = element;
}

export const handed = () => handedOver;

/** Scroll, resize and media listeners run before the next frame, and intersection observers after it. @param {number} [limit] In milliseconds. */
export async function drawn(limit = 10 * FRAME_MS) {
  if (isScriptless()) return;
  await new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    // A frame that is out of sight is not drawn.
    setTimeout(resolve, limit);
  });
}

/** Lets the tasks that are already queued run, such as a framework's render. */
export async function nextTask() {
  if (isScriptless()) return;
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

/** @param {number} limit In milliseconds. @returns {Promise<unknown>} */
function nextChange(limit) {
  const done = new AbortController();
  const wake = () => done.abort();
  const listening = { capture: true, signal: done.signal };
  const observer = new MutationObserver(wake);
  for (const root of rootsOf(document)) {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  for (const type of CHANGES) addEventListener(type, wake, listening);
  performance.addEventListener('greenroom:finished', wake, listening);
  const timer = setTimeout(wake, limit);
  return new Promise((resolve) => {
    done.signal.onabort = () => {
      observer.disconnect();
      clearTimeout(timer);
      resolve(null);
    };
  });
}

/** Texts with half of a surrogate pair could not be read at the other end. @param {object} details */
function wellFormed(details) {
  return JSON.parse(JSON.stringify(details, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
}

/**
 * Looks until `look` does not throw, or `patience` milliseconds have passed.
 * @param {() => unknown} look @param {number} patience
 */
export async function until(look, patience) {
  let deadline = performance.now() + patience;
  passwords.clear();
  for (let waited = false; ; waited = true) {
    const began = performance.now();
    beginLook();
    let blocked;
    try {
      const result = look();
      return { done: (result instanceof Promise ? await result : result) ?? null, waited, passwords: [...passwords] };
    } catch (thrown) {
      const isSyntax = thrown instanceof Error && thrown.name === 'SyntaxError';
      blocked = isSyntax ? unfit(thrown.message.replace(/^Failed to execute.*?: /, '')) : thrown;
    }
    if (!(blocked instanceof Blocked)) throw blocked;
    const now = performance.now();
    if (hasLookedBeyond()) deadline = Math.min(deadline, began + HEARSAY_MS);
    if (blocked.final || now >= deadline || isScriptless()) {
      return { blocked: wellFormed({ reason: blocked.message, ...blocked.details() }), waited, passwords: [...passwords] };
    }
    await nextChange(Math.min(deadline - now, blocked.message === 'moving' ? FRAME_MS : PULSE_MS));
    // The app finishes the task that woke us, and on a huge page it keeps at least half of the time.
    const rest = now + (now - began) - performance.now();
    await (rest > 4 ? new Promise((resolve) => setTimeout(resolve, rest)) : nextTask());
  }
}
