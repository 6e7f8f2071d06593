// The addresses that `src/webdriver/aliases.rs` cannot find in a reply's text: those of other machines, those that a
// script puts together, and those in a WebSocket's messages.

import { fetchAtOnce, ownUrl, replace, world } from './world.js';

const LOCAL_ADDRESS = /(localhost|127\.0\.0\.1)(:|%3[Aa])\d/;

/** By origin. @type {Map<string, string>} */
const aliases = new Map();

/** @param {'alias' | 'unalias' | 'alias-url'} question @param {string} text */
const askAbout = (question, text) => fetchAtOnce('POST', ownUrl(question), text).responseText;

/** @param {'alias' | 'unalias'} how @param {unknown} text */
const translated = (how, text) => (typeof text === 'string' && LOCAL_ADDRESS.test(text) ? askAbout(how, text) : text);

/** @param {unknown} given A URL, or else a `Request`, which has its alias already. */
function callAt(given) {
  const url = given instanceof Request ? null : world.URL.parse(String(given), document.baseURI);
  if (!url || !/^(http|ws)s?:$/.test(url.protocol) || url.host === location.host) return given;
  if (!aliases.has(url.origin)) aliases.set(url.origin, askAbout('alias-url', url.origin));
  url.host = new world.URL(aliases.get(url.origin) || url).host;
  return url.href;
}

/** A page of another machine is not served from this one. @param {string} given */
function pageAt(given) {
  const url = world.URL.parse(given, document.baseURI);
  return url && url.host !== location.host && LOCAL_ADDRESS.test(url.host) ? callAt(given) : given;
}

/** @param {number} at @param {(given: any) => unknown} change @returns {Parameters<typeof replace>[2]} */
const changing = (at, change) => (native, self, given) => Reflect.apply(native, self, at in given ? given.with(at, change(given[at])) : given);

export function followAliases() {
  replace(window, 'fetch', changing(0, callAt));
  replace(XMLHttpRequest.prototype, 'open', changing(1, callAt));
  replace(Navigator.prototype, 'sendBeacon', changing(0, callAt));
  for (const name of ['Request', 'EventSource', 'WebSocket']) {
    /** @type {ProxyHandler<any>['construct']} */
    const construct = (native, [url, ...rest], target) => Reflect.construct(native, [callAt(url), ...rest], target);
    Reflect.set(window, name, new Proxy(Reflect.get(window, name), { construct }));
  }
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
