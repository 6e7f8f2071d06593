// From a phrase to its elements.

import { ambiguous, missing } from './explain.js';
import { cannotBeNamed, fieldNames, FIELDS, nameOf } from './names.js';
import { canonicalRole, roleOf, selectorFor } from './roles.js';
import { codeEditorOf } from './states.js';
import { holdersOf, isInline, matcher, plain, shows, textOf, withText } from './text.js';
import { descendants, encloses, innermost, lineage, parentOf, perLook, referenced, withAncestors } from './tree.js';
import { BACKDROP, isShut, presenceOf, SHOWN } from './visibility.js';
import { notePassword } from './wait.js';

/** @typedef {Element | Document} Scope */

/** Roles that seldom have a name, so that people call them by their text. */
const CALLED_BY_TEXT = /^(alert|status|listitem|paragraph|log|note|term|definition|caption|code|time|timer|mark|strong|emphasis|blockquote)$/;

/** What a form puts around a label, and nobody says aloud. */
const LABEL_MARKS = /^[\s*＊]+|[\s*＊:：]+$/g;

/** @type {Record<string, string>} */
export const SELECTORS = { field: FIELDS, frame: 'iframe, frame', element: '[data-testid]' };

/** Every element of a kind, rendered or not. @param {Scope} scope @param {string} kind */
export const ofKind = (scope, kind) => kindsIn(scope)(kind);

const kindsIn = perLook((/** @type {Scope} */ scope) =>
  perLook((/** @type {string} */ kind) => {
    if (kind in SELECTORS) return descendants(scope, SELECTORS[kind]);
    const role = canonicalRole(kind);
    return descendants(scope, selectorFor(role)).filter((element) => roleOf(element) === role);
  }),
);

/** What an element answers to as this kind. @param {Element} element @param {string} kind @param {boolean} [evenHidden] */
export function namesOf(element, kind, evenHidden) {
  const attributes = (/** @type {string[]} */ ...names) => names.map((name) => plain(element.getAttribute(name) ?? '')).filter(Boolean);
  if (kind === 'field') return fieldNames(element, evenHidden);
  if (kind === 'frame') return attributes('title', 'name', 'aria-label');
  if (kind === 'element') return attributes('data-testid');
  const name = nameOf(element, evenHidden);
  return [name || (CALLED_BY_TEXT.test(kind) ? textOf(element) : '')];
}

/** Those of the right kind and name, rendered or not. @param {Scope} scope @param {Phrase} phrase @param {boolean} [evenHidden] */
export function named(scope, { kind, name, containing }, evenHidden) {
  if (kind === 'selector') return bySelector(scope, String(name));
  if (kind === 'text' && name != null) return withText(scope, name);
  if (kind === 'text') return containing == null ? withText(scope, { source: '', flags: '' }) : holdersOf(elementOf(scope), containing);
  if (kind === 'element' && name == null) return containing == null ? descendants(scope, '*') : holdersOf(elementOf(scope), containing);
  const elements = ofKind(scope, kind);
  if (name == null) return elements;
  const matches = matcher(name);
  const exact = typeof name === 'string' && !(kind in SELECTORS) ? plain(name) : null;
  const called = elements.filter((element) => {
    if (exact !== null && cannotBeNamed(element, exact)) return false;
    return namesOf(element, kind, evenHidden).some(matches);
  });
  if (called.some((element) => presenceOf(element) === SHOWN)) return called;
  if (kind === 'option') return [...called, ...unmarkedOptions(scope, name)];
  if (kind !== 'field' && kind !== 'group') return called;
  return elements.filter((element) => namesOf(element, kind, evenHidden).some((own) => matches(own) || matches(own.replace(LABEL_MARKS, ''))));
}

/** A virtual list may keep its listbox for screen readers, and draw what people see beside it. @param {Scope} scope @param {string | Pattern} name */
function unmarkedOptions(scope, name) {
  const lists = descendants(document, '[role=combobox][aria-expanded=true]').flatMap((box) => referenced(box, 'aria-controls'));
  const popups = lists.filter(isShut).flatMap((list) => parentOf(list) ?? []);
  return popups.filter((popup) => encloses(elementOf(scope), popup)).flatMap((popup) => withText(popup, name));
}

/** @param {Scope} scope */
export function elementOf(scope) {
  return scope instanceof Document ? scope.documentElement : scope;
}

/** @param {Scope} scope @param {string} selector */
function bySelector(scope, selector) {
  // Throws on bad CSS even when there is nothing to match it against.
  document.documentElement.matches(selector);
  return descendants(scope, selector);
}

/**
 * The smallest blocks that hold an area's text and one of `sought`, if that is given.
 * @param {Scope} scope @param {Phrase} area @param {Element[]} [sought]
 */
function areas(scope, area, sought) {
  const anchors = named(scope, { ...area, kind: 'text' });
  const holders = sought && withAncestors(sought);
  const fits = (/** @type {Element} */ block) =>
    !isInline(block) && (holders?.has(block) ?? true) && (area.containing == null || shows(block, area.containing));
  const blocks = anchors.flatMap((anchor) => lineage(anchor).find(fits) ?? []);
  return innermost([...new Set(blocks)].filter((block) => encloses(elementOf(scope), block)));
}

/** Of the matches, those that a person gets most of, if that is at least `least`. @param {Element[]} elements @param {number} least */
function foremost(elements, least) {
  const presences = elements.map((element) => presenceOf(codeEditorOf(element) ?? element));
  const best = presences.reduce((most, presence) => Math.max(most, presence), least);
  return elements.filter((_, index) => presences[index] === best);
}

/**
 * The matches, before the ordinal chooses.
 * @param {Scope} scope @param {Phrase} phrase @param {number} least @param {Phrase} [sought]
 * @returns {Element[]}
 */
export function matchesIn(scope, phrase, least, sought) {
  if (phrase.kind === 'area') return areas(scope, phrase, sought && matchesIn(scope, sought, least));
  const { containing } = phrase;
  const elements = named(scope, phrase);
  if (containing == null) return foremost(elements, least);
  // An outer list item contains all that its inner ones do, but is not the one meant.
  return innermost(foremost(elements.filter((element) => shows(element, containing)), least));
}

/**
 * Throws if what the phrase is in is ambiguous. `absence` explains an empty result.
 * @param {Phrase} phrase @param {number} [least] @param {Phrase} [sought] What is sought inside it.
 * @returns {{ elements: Element[], absence: () => Error }}
 */
export function locate(phrase, least = BACKDROP, sought) {
  /** @type {Scope} */
  let scope = document;
  // A frame has been entered already: it is this document.
  if (phrase.within && phrase.within.kind !== 'frame') {
    const outer = locate(phrase.within, least, phrase);
    if (!outer.elements.length) return outer;
    scope = only(phrase.within, outer);
  }
  const all = matchesIn(scope, phrase, least, sought);
  const { ordinal } = phrase;
  const chosen = ordinal && all.at(ordinal === 'last' ? -1 : ordinal.nth - 1);
  const elements = ordinal ? [chosen ?? []].flat() : all;
  // An area is missing when what is sought is not beside its text, and then that is the one to explain.
  const blamed = sought && phrase.kind === 'area' && areas(scope, phrase).length && !all.length ? sought : phrase;
  return { elements, absence: () => missing(scope, blamed, blamed === phrase ? all : []) };
}

/** @param {Phrase} phrase @param {ReturnType<typeof locate>} found */
function only(phrase, { elements, absence }) {
  if (elements.length > 1) throw ambiguous(phrase, elements);
  if (!elements.length) throw absence();
  return elements[0];
}

/** The one element that a phrase names; throws otherwise. @param {Phrase} phrase @param {number} [least] */
export function locateOne(phrase, least) {
  const found = locate(phrase, least);
  found.elements.forEach(notePassword);
  return only(phrase, found);
}
