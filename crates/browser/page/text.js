// The text that a person can read, and where it is.

import { childrenOf, crossingsOf, descendants, encloses, innermost, lookBeyond, parentOf, perLook, rootsOf, styleOf, withAncestors } from './tree.js';
import { BACKDROP, isClippedAway, isShut, isTransparent, ownPresence } from './visibility.js';

const NOT_TEXT = new Set(['script', 'style', 'noscript', 'template', 'head', 'title', 'textarea', 'iframe', 'canvas', 'video']);
const BUTTON_INPUTS = 'input:is([type=button], [type=submit], [type=reset])';

/** @param {string} text */
export function fold(text) {
  return text.replace(/[\u200b\u00ad\ufeff]/g, '').replace(/\s+/g, ' ').trim();
}

/** Folded and composed, so that texts which look the same are equal. @param {string} text */
export function plain(text) {
  return fold(text).normalize();
}

/** With the quotes that a keyboard has. One of those in a step matches a curly one on the page, but not the reverse. @param {string} text */
export function asTyped(text) {
  return text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

/** A test of plain text. @param {string | Pattern} name @returns {(text: string) => boolean} */
export function matcher(name) {
  if (typeof name === 'string') {
    const wanted = plain(name);
    return (text) => text === wanted || asTyped(text) === wanted;
  }
  const pattern = new RegExp(name.source, name.flags.replace(/[gy]/g, ''));
  return (text) => pattern.test(text);
}

/** @param {Element} element */
export function isInline(element) {
  return /^(inline|contents|ruby)/.test(styleOf(element).display) && element.localName !== 'br';
}

/** Whether the text directly in it is drawn. @param {Element} element */
function showsOwnText(element) {
  const style = styleOf(element);
  if (style.visibility !== 'visible' || style.contentVisibility === 'hidden') return false;
  if (element instanceof HTMLDetailsElement && !element.open) return false;
  return !isTransparent(element) && !isShut(element) && !isClippedAway(element);
}

/**
 * With a line break around each block. What has been typed into an input is not text.
 * @type {(element: Element) => string}
 */
export const linesOf = perLook((element) => {
  if (NOT_TEXT.has(element.localName) || styleOf(element).display === 'none') return '';
  /** @type {boolean | undefined} */
  let drawn;
  const own = (/** @type {string} */ text) => {
    if (!/\S/.test(text)) return text && ' ';
    drawn ??= showsOwnText(element);
    return drawn ? text.replace(/\s+/g, ' ') : '';
  };
  let text = '';
  if (element instanceof HTMLInputElement) {
    text = element.matches(BUTTON_INPUTS) ? own(element.value) : '';
  } else if (element instanceof HTMLSelectElement) {
    const options = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
    text = [...options].map((option) => own(option.label)).join('\n');
  } else {
    for (const child of childrenOf(element)) {
      if (child instanceof Text) text += own(child.data);
      else if (child instanceof Element) text += linesOf(child);
    }
  }
  return isInline(element) ? text : `\n${text}\n`;
});

/** @param {Element} element */
export function textOf(element) {
  return plain(linesOf(element));
}

/** What each frame's own document shows, which only the engine can reach. @type {WeakMap<Element, FrameText>} */
export const frameTexts = new WeakMap();

export const seenFrames = perLook((/** @type {Document} */ page) => descendants(page, 'iframe, frame').filter((frame) => ownPresence(frame) >= BACKDROP));

/** @param {Element} element */
function textsOfFrames(element) {
  const frames = seenFrames(document).filter((frame) => encloses(element, frame));
  if (frames.length) lookBeyond();
  return frames.flatMap((frame) => frameTexts.get(frame) ?? []);
}

/** Its own lines, then those of its frames. @param {Element} element */
export function allLinesOf(element) {
  return [linesOf(element), ...textsOfFrames(element).map(({ lines }) => lines)].join('\n');
}

/** In the letter case that it is drawn in. @param {Element} element */
export function drawnTextOf(element) {
  return [element instanceof HTMLElement ? element.innerText : '', ...textsOfFrames(element).map(({ drawn }) => drawn)].join('\n');
}

/** The elements that may show text which is not in their `textContent`. */
const showingMore = perLook((/** @type {Document} */ page) => withAncestors(descendants(page, `${BUTTON_INPUTS}, iframe, frame, option[label]`)));

/** @param {string} text */
const caseless = (text) => text.normalize('NFD').toLowerCase().replaceAll('ς', 'σ');
const writtenIn = perLook((/** @type {Element} */ element) => caseless(element.textContent));
const lettersOf = perLook((/** @type {string} */ text) => caseless(text).match(/[\p{L}\p{N}]/gu) ?? []);

/** A quick way to rule most elements out: whatever is hidden between them, the letters must be there in order. @param {Element} element @param {string} part */
function cannotShow(element, part) {
  if (crossingsOf(document).has(element) || showingMore(document).has(element)) return false;
  const written = writtenIn(element);
  let from = 0;
  return lettersOf(part).some((letter) => !(from = written.indexOf(letter, from) + 1));
}

/** @param {Element} element @param {string} part */
export function shows(element, part) {
  if (cannotShow(element, part)) return false;
  const wanted = plain(part);
  const text = plain(allLinesOf(element));
  if (text.includes(wanted) || asTyped(text).includes(wanted)) return true;
  return text.toLowerCase().includes(wanted.toLowerCase()) && plain(drawnTextOf(element)).includes(wanted);
}

/** The parents of the text nodes that pass a test, seen or not. @param {(text: string) => boolean} test */
export function parentsOfText(test) {
  /** @type {Set<Element>} */
  const parents = new Set();
  for (const root of rootsOf(document)) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const text = plain(/** @type {Text} */ (walker.currentNode).data);
      const parent = text && test(text) && parentOf(walker.currentNode);
      if (parent && !NOT_TEXT.has(parent.localName)) parents.add(parent);
    }
  }
  return [...parents];
}

/** @param {string} part */
export function pageShows(part) {
  const wanted = plain(part);
  // Text that is there is nearly always in one node, which spares working out all the rest.
  const whole = parentsOfText((text) => text.includes(wanted));
  return whole.some((parent) => !parent.closest('select') && shows(parent, part)) || shows(document.documentElement, part);
}

/** The smallest elements whose whole text is `name`. @param {Element | Document} scope @param {string | Pattern} name */
export function withText(scope, name) {
  const matches = matcher(name);
  const elements = descendants(scope, '*');
  const likely = typeof name === 'string' ? mayHaveText(asTyped(plain(name))) : null;
  const candidates = scope instanceof Element ? [scope, ...elements] : elements;
  return innermost(
    candidates.filter((element) => {
      const text = (!likely || likely.has(element)) && textOf(element);
      return text && matches(text);
    }),
  );
}

/** Climbs from each piece of the text for as long as no other text joins it. @param {string} wanted */
function mayHaveText(wanted) {
  const found = new Set();
  const starts = [...parentsOfText((text) => wanted.startsWith(asTyped(text))), ...descendants(document, `${BUTTON_INPUTS}, select`)];
  for (const start of starts) {
    for (let at = /** @type {Element | null} */ (start); at && !found.has(at); at = parentOf(at)) {
      found.add(at);
      const text = asTyped(textOf(at));
      if (text === wanted || !wanted.includes(text)) break;
    }
  }
  return found;
}

/** The smallest elements with `part` in their text. @param {Element} scope @param {string} part @returns {Element[]} */
export function holdersOf(scope, part) {
  if (!shows(scope, part)) return [];
  const children = childrenOf(scope).filter((child) => child instanceof Element);
  const inner = children.flatMap((child) => holdersOf(child, part));
  return inner.length ? inner : [scope];
}

/** Whether such text is in the markup, seen or not. @param {Element | Document} scope @param {(text: string) => boolean} test */
export function hasMarkupText(scope, test) {
  return parentsOfText(test).some((parent) => scope instanceof Document || encloses(scope, parent));
}
