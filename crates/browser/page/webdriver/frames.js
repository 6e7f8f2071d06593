// Documents that do not come through the proxy: `srcdoc`, `blob:` and `data:` ones get Greenroom's script from here, and
// blank ones are heard from here.

import { hear } from './complaints.js';
import { fetchAtOnce, replace } from './natives.js';
import { ownUrl, world } from './world.js';

const SCRIPT = `<script nonce=greenroom src="${ownUrl('boot.js')}"></script>`;
/** With a script before its doctype, a page is in quirks mode. */
const DOCTYPE = /^(?:\s|<!--(?:(?!-->).)*-->)*<!doctype[^>]*>|^/is;
/** In the order in which they count. */
const SOURCES = ['srcdoc', 'src'];

const { setAttribute } = Element.prototype;

/** What the app gave a frame, and what the frame got instead. @type {WeakMap<Element, { given: string, placed: string }>} */
const rewritten = new WeakMap();
/** The frames whose windows the app has asked for. @type {WeakSet<Element>} */
const held = new WeakSet();

/** @param {string} html */
const withScript = (html) => (html.includes(SCRIPT) ? html : html.replace(DOCTYPE, (opening) => opening + SCRIPT));

/** The URL of a copy that has the script, if `url` is of a page that the proxy will not see. @param {string} url */
function watchedUrl(url) {
  if (!/^(blob:|data:text\/html)/i.test(url)) return url;
  try {
    const reply = fetchAtOnce('GET', url);
    const type = reply.getResponseHeader('content-type') ?? '';
    if (!type.startsWith('text/html')) return url;
    const html = withScript(reply.responseText);
    const copy = url.startsWith('blob:') ? world.URL.createObjectURL(new Blob([html], { type })) : `data:${type},${encodeURIComponent(html)}`;
    return copy + new world.URL(url).hash;
  } catch {
    return url;
  }
}

/** What an attribute is set to instead. A trusted type is left alone. @param {Element} frame @param {string} name @param {unknown} given */
function rewrite(frame, name, given) {
  if (typeof given !== 'string' || !SOURCES.includes(name)) return given;
  const placed = name === 'srcdoc' ? withScript(given) : watchedUrl(given);
  if (placed !== given) rewritten.set(frame, { given, placed });
  return placed;
}

/** For a frame that came from markup. It has begun to load by now, but has no document yet. @param {Element} frame */
function restart(frame) {
  const name = SOURCES.find((name) => frame.hasAttribute(name));
  if (!name || rewritten.has(frame) || frame.matches('[sandbox]:not([sandbox~=allow-scripts i])')) return;
  try {
    const placed = rewrite(frame, name, frame.getAttribute(name));
    if (!rewritten.has(frame)) return;
    setAttribute.call(frame, name, String(placed));
  } catch {
    // Trusted Types forbid it. `hear` says so, when a step comes to this frame.
    return;
  }
  // Only this is sure to stop the first load, but it makes a new window.
  if (!held.has(frame)) frame.replaceWith(frame);
}

/** @param {MutationRecord[]} records */
function onChanges(records) {
  for (const node of records.flatMap(({ addedNodes }) => [...addedNodes])) {
    if (node.nodeType !== Node.ELEMENT_NODE) continue;
    const element = /** @type {Element} */ (node);
    (element.localName === 'iframe' ? [element] : [...element.getElementsByTagName('iframe')]).forEach(restart);
  }
}

const observer = new world.MutationObserver(onChanges);

/** @param {Node} root */
function observe(root) {
  observer.observe(root, { childList: true, subtree: true });
  // A blank frame has loaded by the time that it is in the tree.
  root.addEventListener('load', ({ target }) => adopt(Reflect.get(Object(target), 'contentWindow')), true);
}

/** Follows a window that is blank and of this origin, which the app may be about to write to. @param {Window | null | undefined} view */
export function adopt(view) {
  try {
    if (view?.document.URL === 'about:blank') followFrames(view);
  } catch {
    // It is of another origin.
  }
}

/** The app reads back what it gave. @type {Parameters<typeof replace>[2]} */
function asGiven(native, frame, given) {
  const [value, known] = [Reflect.apply(native, frame, given), rewritten.get(frame)];
  return known && known.placed === value ? known.given : value;
}

/** @param {HTMLIFrameElement} prototype */
function followElements(prototype) {
  replace(prototype, 'getAttribute', asGiven);
  replace(prototype, 'setAttribute', (native, frame, [name, given]) => native.call(frame, name, rewrite(frame, String(name).toLowerCase(), given)));
  for (const name of SOURCES) {
    replace(prototype, name, asGiven, 'get');
    replace(prototype, name, (native, frame, [given]) => native.call(frame, rewrite(frame, name, given)), 'set');
  }
  /** @type {Parameters<typeof replace>[2]} */
  const handOut = (native, frame) => {
    const inner = native.call(frame);
    held.add(frame);
    // Of a window of another origin, only a few properties can be read.
    adopt(inner?.window ?? inner?.defaultView);
    return inner;
  };
  for (const name of ['contentWindow', 'contentDocument']) replace(prototype, name, handOut, 'get');
}

/** @param {any} view */
export function followFrames(view) {
  if (!hear(view)) return;
  observe(view.document);
  followElements(view.HTMLIFrameElement.prototype);
  replace(view.Element.prototype, 'attachShadow', (native, self, given) => {
    const root = Reflect.apply(native, self, given);
    observe(root);
    return root;
  });
}
