// WebDriver has no isolated world. So Greenroom's scripts run `with` this object, which holds their globals, and the
// browser's own from before the app, `activity.js` or `clock.js` could replace them.

/** Names that apps take for things of their own, or that frameworks replace. */
const CLASSES = ['AbortController', 'CustomEvent', 'Event', 'File', 'Highlight', 'Map', 'MessageChannel', 'MutationObserver', 'Promise', 'Range', 'Set', 'URL'];
const FUNCTIONS = ['addEventListener', 'cancelAnimationFrame', 'clearTimeout', 'fetch', 'getComputedStyle', 'matchMedia', 'requestAnimationFrame', 'setTimeout'];

/** A node that the app has made in one frame and put into another keeps the first one's classes. */
const NODES = /^(Node|Text|Element|Document|ShadowRoot|SVGElement|HTML\w*Element)$/;

/** @param {string} name */
function ofAnyFrame(name) {
  const own = Reflect.get(window, name);
  const isInstance = (/** @type {unknown} */ value) => {
    if (value instanceof Object || typeof value !== 'object' || !value) return value instanceof own;
    for (let kind = Object.getPrototypeOf(value); kind; kind = Object.getPrototypeOf(kind)) {
      if (kind[Symbol.toStringTag] === name) return true;
    }
    return false;
  };
  return new Proxy(own, { get: (_, key) => (key === Symbol.hasInstance ? isInstance : own[key]) });
}

/** @param {any} holder @param {string[]} names */
const bound = (holder, names) => Object.fromEntries(names.map((name) => [name, holder[name].bind(holder)]));

/** @type {typeof globalThis & Record<string, any>} */
export const world = Object.assign(Object.create(null), {
  ...Object.fromEntries(CLASSES.map((name) => [name, Reflect.get(window, name)])),
  ...Object.fromEntries(Object.getOwnPropertyNames(window).flatMap((name) => (NODES.test(name) ? [[name, ofAnyFrame(name)]] : []))),
  ...bound(window, FUNCTIONS),
  performance: bound(performance, ['now', 'getEntriesByType', 'addEventListener', 'removeEventListener', 'dispatchEvent']),
});
Object.assign(world, { globalThis: world });

/** Some browsers say no such thing of a sandboxed frame, though their parser knows. */
function lacksScripts() {
  if (document.currentScript || window === top) return false;
  try {
    return !!Object.assign(document.createElement('div'), { innerHTML: '<noscript><i></i></noscript>' }).querySelector('i');
  } catch {
    return false;
  }
}
if (lacksScripts()) world.matchMedia = (query) => matchMedia(query === '(scripting: none)' ? 'all' : query);

export const realNow = Date.now;
export const DOCUMENT_ID = Math.random().toString(36).slice(2);

/** Greenroom's proxy answers these paths at every origin. */
const OWN_PATHS = URL.parse('/.greenroom/', Reflect.get(Object(document.currentScript), 'src') || document.baseURI) ?? 'about:blank';

/** @param {string} name */
export const ownUrl = (name) => `${OWN_PATHS}${name}`;
