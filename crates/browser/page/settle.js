// Whether a document has loaded, has something to show, and has finished what the last action caused.

import { textOf } from './text.js';
import { descendants } from './tree.js';
import { HIDDEN, ownPresence } from './visibility.js';
import { Blocked, nextTask } from './wait.js';

/** A result reaches the screen through a few tasks: a render, its effects, and the render that they cause. */
const QUIET_TASKS = 4;

/** Deferred scripts and modules have run by the end of `DOMContentLoaded`. */
export function requireParsed() {
  if (document.readyState === 'complete') return;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (!navigation?.domContentLoadedEventEnd) throw new Blocked('loading');
}

export function requireContent() {
  const has = (/** @type {string} */ selector, /** @type {(element: Element) => unknown} */ test) => descendants(document, selector).some(test);
  if (has('img, svg, canvas, video, iframe, frame, input, textarea, select, button', (one) => ownPresence(one) !== HIDDEN)) return;
  if (!textOf(document.documentElement)) throw new Blocked('blank', () => ({ url: location.href }));
}

/** Asks `activity.js`, with which this world shares event targets and nothing else. */
function unfinished() {
  /** @type {Unfinished[]} */
  const work = [];
  const hear = (/** @type {Event} */ event) => work.push(...JSON.parse(/** @type {CustomEvent} */ (event).detail));
  performance.addEventListener('greenroom:unfinished', hear);
  performance.dispatchEvent(new Event('greenroom:ask'));
  performance.removeEventListener('greenroom:unfinished', hear);
  return work;
}

/**
 * @param {number} since @param {Record<string, boolean>} open Whether each request may stay open, as far as is known.
 * @param {boolean} hasTime Whether there is time to wait for an answer on a socket or a stream, which may never end.
 */
export async function requireSettled(since, open, hasTime) {
  requireParsed();
  for (let quiet = 0; ; quiet++) {
    const work = unfinished().filter(({ origin, request, limit }) => origin >= since && !(request && open[request]) && (hasTime || !limit));
    const requests = [...new Set(work.flatMap(({ request }) => request ?? []))];
    if (requests.length) throw new Blocked('requests', () => ({ requests }), requests.some((request) => !(request in open)));
    if (work.length) throw new Blocked('timers');
    if (quiet === QUIET_TASKS) return;
    await nextTask();
  }
}
