// What is laid out but has no opacity or no size. It is not seen, but may be at the very start of its entrance.

import { beginLook, lineage, perLook } from './tree.js';

/** As with timers, what takes longer to show is not the outcome of the last action. */
export const ENTRANCE_MS = 1000;

/** Those that this look has passed over. @type {(page: Document) => Set<Element>} */
export const veiledIn = perLook(() => new Set());

let lifted = false;

/** Notes an element with no opacity or no size, and says whether that hides it. @param {Element} element */
export function veils(element) {
  veiledIn(document).add(element);
  return !lifted;
}

/** Takes a look in which all that is veiled is seen. @template T @param {() => T} look */
export function unveiled(look) {
  beginLook();
  lifted = true;
  try {
    return look();
  } finally {
    lifted = false;
    beginLook();
  }
}

/** @param {Element} element */
export function mayBeEntering(element) {
  const isYoung = (/** @type {Animation} */ { playState, currentTime }) => playState === 'running' && Number(currentTime) < ENTRANCE_MS;
  return lineage(element).some((outer) => outer.getAnimations().some(isYoung));
}
