// Uncaught exceptions, unhandled rejections, and the console's errors and warnings.

import { isLeaving, tell } from './tidings.js';
import { DOCUMENT_ID, replace, world } from './world.js';

const MOST_LOGGED = 1000;
const MOST_ALIKE = 10;
/** Not exceptions, and CDP tells of neither: a notice, and how Firefox and WebKit end the requests of a page that leaves. */
const NOTICE = /^ResizeObserver loop/;
const CANCELLED = /^TypeError: (Load failed|NetworkError when attempting)/;

/** @type {Map<string, number>} */
const alike = new Map();
/** @type {WeakMap<object, string>} */
const rejections = new WeakMap();
/** The documents whose errors are heard, from here or from their parent. */
const HEARD = Symbol.for('greenroom.heard');
let logged = 0;
let thrown = 0;

/** @param {any} value */
function shown(value) {
  try {
    if (typeof value?.message === 'string' && value.name) return `${value.name}: ${value.message}`;
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** @param {unknown} stack */
function callsIn(stack) {
  const lines = String(stack ?? '').split('\n');
  return lines.filter((line) => /:\d+:\d+\)?$/.test(line) && !line.includes('/.greenroom/')).map((line) => line.trim());
}

/** @param {Event} event @param {string} message @param {string[]} calls */
function complain(event, message, calls) {
  const key = `${DOCUMENT_ID} ${thrown++}`;
  tell(() => {
    if (event.defaultPrevented) return false;
    alike.set(message, (alike.get(message) ?? 0) + 1);
    return Number(alike.get(message)) <= MOST_ALIKE && { tell: 'error', key, message, stack: calls.slice(0, 20).join('\n') };
  });
  return key;
}

/** @param {Window} view */
function hear(view) {
  if (Reflect.get(view, HEARD)) return;
  Object.defineProperty(view, HEARD, { value: true });
  view.addEventListener('error', (event) => {
    if (!event.isTrusted || NOTICE.test(event.message)) return;
    const calls = callsIn(event.error?.stack);
    complain(event, event.error == null ? event.message : shown(event.error), calls.length || !event.filename ? calls : [`at ${event.filename}:${event.lineno}`]);
  });
  view.addEventListener('unhandledrejection', (event) => {
    const message = shown(event.reason);
    if (!(CANCELLED.test(message) && isLeaving(true))) rejections.set(event.promise, complain(event, message, callsIn(event.reason?.stack)));
  });
  view.addEventListener('rejectionhandled', ({ promise }) => tell(() => rejections.has(promise) && { tell: 'handled', key: rejections.get(promise) }));
}

/** A `srcdoc` or blank frame does not come through the proxy, so it is heard from here, if it has this origin. */
function hearFrames() {
  for (const frame of document.getElementsByTagName('iframe')) {
    if (frame.contentDocument && frame.contentWindow && (frame.hasAttribute('srcdoc') || !frame.src.startsWith('http'))) hear(frame.contentWindow);
  }
}

export function followComplaints() {
  hear(window);
  new world.MutationObserver(hearFrames).observe(document, { childList: true, subtree: true });
  for (const level of ['error', 'warn']) {
    replace(console, level, (native, self, given) => {
      if (logged++ < MOST_LOGGED) {
        const source = callsIn(new Error().stack)[0]?.match(/\w+:\/\/.*:\d+(?=:\d+\)?$)/)?.[0];
        const entry = { tell: 'console', level, text: given.map(shown).join(' '), source };
        tell(() => entry);
      }
      return Reflect.apply(native, self, given);
    });
  }
}
