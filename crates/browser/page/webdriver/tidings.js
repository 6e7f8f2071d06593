// What CDP would send as events. Each is sent by beacon, in case the document goes, and also with the next answer, in
// case the beacon is late or forbidden.

import { DOCUMENT_ID, ownUrl, world } from './world.js';

const beacon = navigator.sendBeacon.bind(navigator);
const { stringify } = JSON;
/** In characters: a page may have 64 KB of beacons under way. */
const LONGEST_BEACON = 20_000;

/** Each is worked out late, when the app has had its say. @type {(() => object | false)[]} */
let fresh = [];
/** @type {object[]} */
let unconfirmed = [];
let told = 0;

/** @param {unknown} value */
export const wellFormed = (value) => stringify(value, (_, part) => (typeof part === 'string' ? part.toWellFormed() : part));

function workOut() {
  const tidings = fresh.flatMap((make) => make() || []).map((one) => ({ id: `${DOCUMENT_ID} ${told++}`, ...one }));
  fresh = [];
  unconfirmed.push(...tidings);
  return tidings;
}

function sendBeacons() {
  const tidings = workOut();
  // An error must not be crowded out by the console.
  const urgent = tidings.filter((one) => !('level' in one));
  for (const batch of [urgent, tidings.filter((one) => 'level' in one)]) {
    const text = wellFormed(batch);
    if (batch.length && (batch === urgent || text.length < LONGEST_BEACON) && ownUrl('').startsWith('http')) beacon(ownUrl('tell'), text);
  }
}

/** @param {() => object | false} make */
export function tell(make) {
  if (fresh.push(make) === 1) world.setTimeout(sendBeacons);
}

export function takeTidings() {
  workOut();
  const tidings = unconfirmed;
  unconfirmed = [];
  return tidings;
}

/** When the document began to give way to another. */
let leftAt = -Infinity;
/** A navigation that has asked for nothing by then was dropped. */
const ANNOUNCEMENT_MS = 1000;

/** @param {boolean} isAwaited Whether a document is on its way. */
export function isLeaving(isAwaited) {
  if (!isAwaited && world.performance.now() - leftAt > ANNOUNCEMENT_MS) leftAt = -Infinity;
  return leftAt > -Infinity;
}

export function followDocument() {
  addEventListener('beforeunload', (event) => {
    leftAt = world.performance.now();
    sendBeacons();
    // Leaving is always accepted, and drivers differ in what they do with the question.
    Object.defineProperties(event, { preventDefault: { value: () => {} }, returnValue: { value: '', writable: true } });
  });
  addEventListener('pagehide', sendBeacons);
  addEventListener('pageshow', (event) => event.persisted && (leftAt = -Infinity));
}
