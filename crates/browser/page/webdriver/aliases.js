// The addresses that `src/webdriver/aliases.rs` cannot find in a reply's text: those of other machines, those that a
// script puts together, and those in a WebSocket's messages.

import { changeFirstArgument, changing, followCalls } from './calls.js';
import { fetchAtOnce, replace } from './natives.js';
import { ownUrl, world } from './world.js';

const LOCAL_ADDRESS = /(localhost|127\.0\.0\.1)(:|%3[Aa])\d/;

/** @param {'alias' | 'unalias' | 'worker'} question @param {string} text */
const askAbout = (question, text) => fetchAtOnce('POST', ownUrl(question), text).responseText;

/** @param {'alias' | 'unalias'} how @param {unknown} text */
const translated = (how, text) => (typeof text === 'string' && LOCAL_ADDRESS.test(text) ? askAbout(how, text) : text);

/** A worker's script that does not come from a server gets `calls.js` here. @param {unknown} given */
function workerAt(given) {
  if (!String(given).startsWith('blob:')) return given;
  try {
    const script = askAbout('worker', fetchAtOnce('GET', String(given)).responseText);
    return world.URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  } catch {
    // The app's policy forbids reading it. The browser still refuses its calls to anything but an alias.
    return given;
  }
}

export function followAliases() {
  const callAt = followCalls(ownUrl('alias-url'), () => document.baseURI);
  /** A page of another machine is not served from this one. @param {string} given */
  const pageAt = (given) => (LOCAL_ADDRESS.test(world.URL.parse(given, document.baseURI)?.host ?? '') ? callAt(given) : given);

  replace(Navigator.prototype, 'sendBeacon', changing(0, callAt));
  changeFirstArgument('Worker', workerAt);
  replace(window, 'open', changing(0, pageAt));
  replace(HTMLIFrameElement.prototype, 'src', changing(0, pageAt), 'set');
  replace(HTMLIFrameElement.prototype, 'setAttribute', (native, frame, [name, given]) => native.call(frame, name, name === 'src' ? pageAt(given) : given));
  addEventListener('click', (event) => {
    const link = event.composedPath().find((one) => one instanceof HTMLAnchorElement);
    if (link && pageAt(link.href) !== link.href) link.href = String(pageAt(link.href));
  }, true);
  addEventListener('submit', ({ target }) => {
    const action = target instanceof HTMLFormElement && target.getAttribute('action');
    if (action && pageAt(action) !== action) target.setAttribute('action', String(pageAt(action)));
  }, true);

  replace(WebSocket.prototype, 'send', changing(0, (message) => translated('unalias', message)));
  replace(MessageEvent.prototype, 'data', (native, event) => (event.target instanceof WebSocket ? translated('alias', native.call(event)) : native.call(event)), 'get');
}
