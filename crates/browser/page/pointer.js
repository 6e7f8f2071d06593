// Where to point so that a click lands on an element.

import { markupOf } from './explain.js';
import { codeEditorOf, widgetOf } from './states.js';
import { closestOf, encloses, labelsOf, lineage, parentOf, styleOf } from './tree.js';
import { HIDDEN, ownPresence, rectsOf } from './visibility.js';
import { Blocked } from './wait.js';

export const CONTROLS = 'a[href], button, input, select, textarea, [role=button], [role=link]';
const MOVES = /^(transform|translate|scale|rotate|offset[A-Z]|inset|top|left|right|bottom|margin|padding|flex|grid)|^(max|min)?(width|height)$/i;

/** The middle, then around it, as fractions of the width and the height. */
const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.03, 0.5], [0.97, 0.5]];

const ACROSS_THE_WINDOW = [0.005, 0.97, 0.5, 0.25, 0.75, 0.12, 0.88];
const OTHER_TARGETS = 'label, summary, iframe, video, [contenteditable], [role=menuitem], [role=option], [role=tab], [role=checkbox], [role=switch]';

/** The others get out from under a sticky header or footer. @type {ScrollLogicalPosition[]} */
const ALIGNMENTS = ['center', 'end', 'start'];

/** Throws while an animation that will end is moving it. One that never ends is left to the guard. @param {Element} element */
export function requireStill(element) {
  const moves = (/** @type {Animation} */ { playState, effect }) =>
    playState === 'running' &&
    effect instanceof KeyframeEffect &&
    Number.isFinite(effect.getComputedTiming().endTime) &&
    effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => MOVES.test(name)));
  if (lineage(element).some((outer) => outer.getAnimations().some(moves))) throw new Blocked('moving');
}

/** The elements on which a click counts as a click on this one. @param {Element} element @returns {Element[]} */
export function surfacesOf(element) {
  if (element.matches('input:is([type=checkbox], [type=radio], [type=file])')) {
    return [element, ...labelsOf(element)].filter((surface) => ownPresence(surface) !== HIDDEN);
  }
  const control = styleOf(element).pointerEvents === 'none' && closestOf(element, CONTROLS);
  // A floating label may lie over its own field.
  return [control || codeEditorOf(element) || widgetOf(element) || element, ...labelsOf(element)];
}

/** The words in a diagram often let the pointer through, to the shape that they are written on. @param {Element} element */
function shapesUnder(element) {
  const takesPointer = (/** @type {Element} */ one) => styleOf(one).pointerEvents !== 'none';
  if (!element.closest('svg :is(text, foreignObject)') || takesPointer(element)) return [];
  const drawnBefore = (/** @type {Element} */ shape) => shape.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  const { x, y, width, height } = element.getBoundingClientRect();
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const [hit] = root.elementsFromPoint(x + width / 2, y + height / 2);
  const isShape = hit instanceof SVGGeometryElement || hit instanceof SVGImageElement || hit instanceof SVGUseElement;
  return isShape && hit.ownerSVGElement?.contains(element) && drawnBefore(hit) ? [hit] : [];
}

/** What may get a click that is aimed at one of its surfaces. @param {Element} element */
export function takersOf(element) {
  return [...surfacesOf(element), ...shapesUnder(element)];
}

/** @param {Point} point */
function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  // Slotted text is reported as its host, though a click on it goes through the slot.
  const slotted = hit?.shadowRoot && [...hit.childNodes].find((node) => node instanceof Text && rectsOf(node).some((rect) => holdsPoint(rect, { x, y })));
  return slotted ? parentOf(slotted) : hit;
}

/** @param {DOMRect} rect @param {Point} point */
function holdsPoint(rect, { x, y }) {
  return x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom;
}

/** @param {Element} surface @returns {Point[]} */
function spotsOn(surface) {
  return rectsOf(surface).slice(0, 4).flatMap((rect) => {
    const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
    const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
    return width >= 1 && height >= 1 ? SPOTS.map(([across, down]) => ({ x: left + width * across, y: top + height * down })) : [];
  });
}

/** Prefers a spot that is not on a link or button inside it. @param {Element} element @param {Element[]} surfaces */
function freeSpot(element, surfaces) {
  const takers = takersOf(element);
  let fallback;
  for (const surface of surfaces) {
    for (const spot of spotsOn(surface)) {
      const hit = elementAt(spot);
      if (!takers.some((one) => encloses(one, hit))) continue;
      const control = closestOf(hit, CONTROLS);
      if (!control || encloses(control, element)) return spot;
      // A click on the words of a list item is often meant for the link that fills it.
      if (!(surface instanceof HTMLLabelElement)) fallback ??= spot;
      if (fallback && control.textContent.trim() === element.textContent.trim()) return fallback;
    }
  }
  return fallback;
}

/** @param {Element | null | undefined} cover */
function notUnderPointer(cover) {
  return cover ? new Blocked('covered', () => ({ by: markupOf(cover) })) : new Blocked('offScreen');
}

/** Scrolls if it must. @param {Element} element @returns {Point} */
export function pointOn(element) {
  const surfaces = surfacesOf(element);
  surfaces.forEach(requireStill);
  let spot = freeSpot(element, surfaces);
  /** What is over it when it is in the middle of the window, and so not merely a sticky header. */
  let cover;
  for (const block of ALIGNMENTS) {
    for (const surface of surfaces) {
      if (spot) return spot;
      surface.scrollIntoView({ block, inline: block, behavior: 'instant' });
      spot = freeSpot(element, surfaces);
      cover ??= spotsOn(surface).map(elementAt).at(0);
    }
  }
  if (spot) return spot;
  throw notUnderPointer(cover);
}

/** As `pointOn`, but what is being dragged may lie over it. @param {Element} element @returns {Point} */
export function pointOver(element) {
  requireStill(element);
  const middle = () => {
    const { x, y, width, height } = rectsOf(element)[0] ?? element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const { x, y } = middle();
  // What is scrolled out of its container is not under the point at all.
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  if (!root.elementsFromPoint(x, y).some((hit) => encloses(element, hit))) {
    element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  }
  if (!elementAt(middle())) throw new Blocked('offScreen');
  return middle();
}

/** A place where a click does nothing but leave the element, and what is there. @param {Element} element */
export function pointOutside(element) {
  requireStill(element);
  const rects = rectsOf(element);
  const places = ACROSS_THE_WINDOW.flatMap((down) => ACROSS_THE_WINDOW.map((across) => ({ x: innerWidth * across, y: innerHeight * down })));
  const idle = places.flatMap((point) => {
    const hit = elementAt(point);
    return hit && !closestOf(hit, `${CONTROLS}, ${OTHER_TARGETS}`) ? { point, hit } : [];
  });
  // A modal dialog's backdrop counts as the dialog itself.
  const outside = idle.filter(({ point, hit }) => !rects.some((rect) => holdsPoint(rect, point)) && !encloses(element, parentOf(hit)));
  // Some dialogs fill the window, and their margin is the backdrop.
  const place = outside.find(({ hit }) => styleOf(hit).cursor !== 'pointer') ?? outside[0] ?? idle.find(({ hit }) => hit === element);
  if (!place) throw new Blocked('found', () => ({ what: 'every place outside it has a control', texts: [] }));
  return place;
}

/** An element's box, or where a box in a frame's document is in this one. @param {Element} element @param {DOMRectInit | null} inner */
export function placeOf(element, inner) {
  const { x, y, width, height } = (inner ? element : (surfacesOf(element)[0] ?? element)).getBoundingClientRect();
  if (!inner) return { x, y, width, height };
  const { offsetWidth, clientLeft, clientTop } = /** @type {HTMLElement} */ (element);
  const { paddingLeft, paddingTop } = styleOf(element);
  const [box, scale] = [DOMRect.fromRect(inner), width / offsetWidth];
  return {
    x: x + (clientLeft + parseFloat(paddingLeft) + box.x) * scale,
    y: y + (clientTop + parseFloat(paddingTop) + box.y) * scale,
    width: box.width * scale,
    height: box.height * scale,
  };
}

/** Where a point of a frame's document is in this one, once it is in reach. @param {Element} frame @param {Point} inner @returns {Point} */
export function pointThrough(frame, inner) {
  requireStill(frame);
  const place = () => placeOf(frame, inner);
  if (elementAt(place()) === frame) return place();
  frame.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  // The frame may be larger than the window.
  if (elementAt(place()) !== frame) {
    scrollBy({ left: place().x - innerWidth / 2, top: place().y - innerHeight / 2, behavior: 'instant' });
  }
  // The browser routes input to frames by what was last drawn, so the scroll must be drawn first.
  throw elementAt(place()) === frame ? new Blocked('moving') : notUnderPointer(elementAt(place()));
}
