// How much of an element a person gets.

import { childrenOf, closestOf, encloses, labelsOf, parentOf, perLook, styleOf } from './tree.js';
import { veils } from './veil.js';

export const HIDDEN = 0;
/** Laid out, but with no opacity: not seen, yet it can be used, as a button that shows on hover can. */
export const TRANSPARENT = 1;
/** Seen, but inert or hidden from assistive technology, as the page behind a modal dialog is. */
export const BACKDROP = 2;
export const SHOWN = 3;

const modalOf = perLook((/** @type {Document} */ page) => [...page.querySelectorAll('dialog:modal')].at(-1));

/** @param {Element} element @returns {number} */
export function presenceOf(element) {
  if (element instanceof HTMLOptionElement) {
    const list = element.closest('select');
    // Those of a drop-down list are not in front until it is open.
    if (list && !element.hidden) return Math.min(presenceOf(list), list.multiple || list.size > 1 ? SHOWN : BACKDROP);
  }
  const own = ownPresence(element);
  if (own > TRANSPARENT || !(element instanceof HTMLInputElement)) return own;
  if (!['checkbox', 'radio', 'file'].includes(element.type)) return own;
  // Such an input is often hidden, and a label or a box drawn in its place.
  const standIns = [...labelsOf(element), ...(own === TRANSPARENT ? [parentOf(element)] : [])];
  const best = Math.max(own, ...standIns.map((standIn) => (standIn ? ownPresence(standIn) : HIDDEN)));
  // One that only carries a custom control's value into the form yields to that control.
  return element.matches('[aria-hidden=true]') ? Math.min(best, BACKDROP) : best;
}

/** @param {Element} element */
export function ownPresence(element) {
  if (!hasBox(element) || isClippedAway(element)) return HIDDEN;
  if (isTransparent(element)) return TRANSPARENT;
  const modal = modalOf(document);
  const behind = (modal && !encloses(modal, element)) || closestOf(element, '[aria-hidden=true], [inert]');
  return behind ? BACKDROP : SHOWN;
}

/** @param {Element} element */
export function isTransparent(element) {
  const box = boxed(element);
  return !box || (!box.checkVisibility({ opacityProperty: true }) && (!box.checkVisibility() || veils(box)));
}

/** The element itself, unless it has `display: contents`. @param {Element | null} element */
function boxed(element) {
  while (element && styleOf(element).display === 'contents') element = parentOf(element);
  return element;
}

/** @param {Node} node @returns {boolean} */
function hasBox(node) {
  if (node instanceof Text) return rectsOf(node).length > 0;
  if (!(node instanceof Element)) return false;
  if (!node.checkVisibility({ visibilityProperty: true })) {
    return styleOf(node).display === 'contents' && childrenOf(node).some(hasBox);
  }
  const { width, height } = node.getBoundingClientRect();
  if (width > 0 && height > 0) return true;
  // A wrapper has no size of its own when all of its content floats or is positioned.
  if (styleOf(node).overflow === 'visible' && childrenOf(node).some(hasBox)) return true;
  // One that is merely empty, as a live region is, has nothing to show.
  return /\S/.test(node.textContent) && !veils(node);
}

/** The areas that a node is drawn in. @param {Node} node @returns {DOMRect[]} */
export function rectsOf(node) {
  const range = new Range();
  if (node instanceof Text) range.selectNode(node);
  const own = [...(node instanceof Element ? node : range).getClientRects()];
  const drawn = own.filter((rect) => rect.width > 0 && rect.height > 0);
  return drawn.length ? drawn : childrenOf(node).flatMap(rectsOf);
}

/** Whether it cuts off all of its content, as a collapsed panel does. */
export const isShut = perLook((/** @type {Element} */ element) => {
  const style = styleOf(element);
  if (style.overflow === 'visible' || ['inline', 'contents'].includes(style.display)) return false;
  if (element === document.body || element === document.documentElement) return false;
  const { width, height } = element.getBoundingClientRect();
  const cuts = (height === 0 && style.overflowY !== 'visible') || (width === 0 && style.overflowX !== 'visible');
  return cuts && (!element.checkVisibility() || veils(element));
});

/** @param {Element} element */
export function isClippedAway(element) {
  let position = styleOf(element).position;
  for (let outer = parentOf(element); outer && position !== 'fixed'; outer = parentOf(outer)) {
    const own = styleOf(outer).position;
    if (position === 'absolute' && own === 'static') continue;
    if (isShut(outer)) return true;
    position = own;
  }
  return false;
}
