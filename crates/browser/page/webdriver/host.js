// Runs first in every document, and is what `call.js` calls.

import { beginLook, rootsOf } from '../tree.js';
import { followAliases } from './aliases.js';
import { followConsole } from './complaints.js';
import { followDrags, standInForDrags } from './drag.js';
import { followEffects } from './effects.js';
import { followFocus, lastFocused, refusesFocus, restoreFocus } from './focus.js';
import { followFrames } from './frames.js';
import { followRightClicks } from './menus.js';
import { followSigns, hasHeard } from './signs.js';
import { followDocument, isLeaving, takeTidings, wellFormed } from './tidings.js';
import { expectComposition, insertOnShift, listenForKeys } from './typing.js';
import { DOCUMENT_ID, ownUrl, realNow, world } from './world.js';

/** A session takes one command at a time, so an answer that takes longer is fetched by another. */
const SLICE_MS = 250;

/** @typedef {{ value: unknown } | { thrown: string } | { pending: number } | { leaving: true }} Progress */

/** @type {Map<number, Promise<Progress>>} */
const pending = new Map();
let calls = 0;
let moves = 0;
let isOffline = false;

function frameElements() {
  beginLook();
  const all = rootsOf(document).flatMap((root) => [...root.querySelectorAll('iframe, frame')]);
  return all.filter((frame) => Reflect.get(frame, 'contentWindow'));
}

/** @param {() => unknown} work @returns {Promise<Progress>} */
async function attempt(work) {
  try {
    return { value: (await work()) ?? null };
  } catch (error) {
    return { thrown: `${error}\n${Reflect.get(Object(error), 'stack') ?? ''}` };
  }
}

/** @param {number} number @returns {Promise<Progress>} */
async function slice(number) {
  let timer;
  const late = new world.Promise((resolve) => (timer = world.setTimeout(resolve, SLICE_MS, { pending: number })));
  const progress = await world.Promise.race([pending.get(number), late]);
  world.clearTimeout(timer);
  if (!('pending' in progress)) pending.delete(number);
  return progress;
}

/** @param {Call} how @param {() => unknown} work @returns {Promise<Progress>} */
async function advance({ resume, isAwaited, barrier }, work) {
  // Behind any request that the last input made, so the proxy knows of that by the time that this is answered.
  if (barrier && !isLeaving(isAwaited) && !world.matchMedia('(scripting: none)').matches) await world.fetch(ownUrl('ping')).catch(() => {});
  if (isLeaving(isAwaited) || (resume && resume.document !== DOCUMENT_ID)) return { leaving: true };
  if (!resume) pending.set(++calls, attempt(work));
  return slice(resume?.pending ?? calls);
}

/** @param {Call} how @param {() => unknown} work */
async function call(how, work) {
  if (how.focus) restoreFocus(how.focus);
  const progress = await advance(how, work);
  const page = { document: DOCUMENT_ID, moves, url: location.href, title: document.title, now: realNow(), focusedAt: lastFocused(), isLeaving: isLeaving(true) };
  // As text, since each driver has its own ideas about values.
  return [wellFormed({ ...progress, page, tidings: takeTidings() }), ...frameElements()];
}

/** @param {boolean} offline */
function setOffline(offline) {
  if (offline === isOffline) return;
  isOffline = offline;
  Object.defineProperty(Navigator.prototype, 'onLine', { get: () => !offline, configurable: true });
  dispatchEvent(new world.Event(offline ? 'offline' : 'online'));
}

world.host = {
  expectComposition,
  followAliases,
  hasHeard,
  insertOnShift,
  listenForKeys,
  refusesFocus,
  setOffline,
  standInForDrags,
  /** @param {Element} frame */
  placeOf: (frame) => frameElements().indexOf(frame),
};
followDocument();
followFrames(window);
followConsole();
followEffects();
followSigns();
followDrags();
followRightClicks();
followFocus(realNow);
for (const type of ['popstate', 'hashchange']) addEventListener(type, () => moves++);
// What a service worker answers never passes the proxy, so no guard would see it.
Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
if (document.currentScript?.getAttribute('src')?.includes('/.greenroom/')) document.currentScript.remove();
Object.defineProperty(window, Symbol.for('greenroom'), { value: { world, call } });
