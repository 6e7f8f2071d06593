// Sends the calls of a page or a worker to their servers' aliases. See `src/webdriver/aliases.rs`.

import { fetchAtOnce, replace } from './natives.js';

const { URL: Address } = globalThis;

/** @param {number} at @param {(given: any) => unknown} change @returns {Parameters<typeof replace>[2]} */
export const changing = (at, change) => (native, self, given) => Reflect.apply(native, self, at in given ? given.with(at, change(given[at])) : given);

/** Gives what turns a URL into its alias. @param {string} question Where to ask for one. @param {() => string} base */
export function followCalls(question, base) {
  /** By origin. @type {Map<string, string>} */
  const aliases = new Map();

  /** @param {unknown} given A URL, or else a `Request`, which has its alias already. */
  function callAt(given) {
    const url = given instanceof Request ? null : Address.parse(String(given), base());
    if (!url || !/^(http|ws)s?:$/.test(url.protocol) || url.host === location.host) return given;
    if (!aliases.has(url.origin)) aliases.set(url.origin, fetchAtOnce('POST', question, url.origin).responseText);
    url.host = new Address(aliases.get(url.origin) || url).host;
    return url.href;
  }

  replace(globalThis, 'fetch', changing(0, callAt));
  replace(XMLHttpRequest.prototype, 'open', changing(1, callAt));
  for (const name of ['Request', 'EventSource', 'WebSocket']) changeFirstArgument(name, callAt);
  return callAt;
}

/** Of a constructor, if there is one of that name. @param {string} name @param {(given: any) => unknown} change */
export function changeFirstArgument(name, change) {
  /** @type {ProxyHandler<any>['construct']} */
  const construct = (native, [first, ...rest], target) => Reflect.construct(native, [change(first), ...rest], target);
  if (name in globalThis) Reflect.set(globalThis, name, new Proxy(Reflect.get(globalThis, name), { construct }));
}
