// Uncaught exceptions, unhandled rejections, and the console's errors and warnings.

import { isLeaving, tell } from './tidings.js';
import { replace } from './natives.js';
import { DOCUMENT_ID, world } from './world.js';

const MOST_LOGGED = 1000;
const MOST_ALIKE = 10;
/** Not exceptions, and CDP tells of neither: a notice, and how Firefox and WebKit end the requests of a page that leaves. */
const NOTICE = /^ResizeObserver loop/;
const CANCELLED = /^TypeError: (Load failed|NetworkError when attempting)/;

/** @type {Map<string, number>} */
const alike = new Map();
/** @type {WeakMap<object, string>} */
const rejections = new WeakMap();
/** The documents whose errors are heard, from here or from the window that made them. */
const HEARD = Symbol.for('greenroom.heard');
const UNHEARD = 'unknown, since a frame ran its scripts before Greenroom could listen';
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

/** @param {ErrorEvent} event */
function onError(event) {
  if (!event.isTrusted || NOTICE.test(event.message)) return;
  const calls = callsIn(event.error?.stack);
  complain(event, event.error == null ? event.message : shown(event.error), calls.length || !event.filename ? calls : [`at ${event.filename}:${event.lineno}`]);
}

/** @param {PromiseRejectionEvent} event */
function onRejection(event) {
  const message = shown(event.reason);
  if (!(CANCELLED.test(message) && isLeaving(true))) rejections.set(event.promise, complain(event, message, callsIn(event.reason?.stack)));
}

/** @param {PromiseRejectionEvent} event */
function onHandled({ promise }) {
  tell(() => rejections.has(promise) && { tell: 'handled', key: rejections.get(promise) });
}

/** @param {Window | null} view */
function listen(view) {
  view?.addEventListener('error', onError);
  view?.addEventListener('unhandledrejection', onRejection);
  view?.addEventListener('rejectionhandled', onHandled);
}

/** Opening a document takes its listeners away, and writing to one that is closed opens it. @param {Document} prototype */
function outlastOpening(prototype) {
  replace(prototype, 'open', (native, self, given) => {
    const opened = Reflect.apply(native, self, given);
    listen(self.defaultView);
    return opened;
  });
  for (const name of ['write', 'writeln']) {
    replace(prototype, name, (native, self, given) => {
      // The app's own page is spared, where a browser ignores what late scripts write.
      if (self.readyState === 'complete' && !self.currentScript && self.defaultView !== top) self.open();
      return Reflect.apply(native, self, given);
    });
  }
}

/** Whether the app's scripts have run in a page that did not come through the proxy. @param {Document} page */
function hasRunUnheard(page) {
  const isHomemade = /^(about:(blank|srcdoc)|blob:|data:)/.test(page.URL) && page.contentType === 'text/html';
  return isHomemade && !world.matchMedia('(scripting: none)').matches && [...page.scripts].some((script) => script !== page.currentScript);
}

/** Says whether its document is new. @param {Window & typeof globalThis} view */
export function hear(view) {
  if (Reflect.get(view.document, HEARD)) return false;
  Object.defineProperty(view.document, HEARD, { value: true });
  if (hasRunUnheard(view.document)) complain(new world.Event('error'), UNHEARD, [`at ${view.document.URL.slice(0, 100)}`]);
  listen(view);
  outlastOpening(view.Document.prototype);
  return true;
}

export function followConsole() {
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
