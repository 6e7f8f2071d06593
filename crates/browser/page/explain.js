// What to tell the user when a phrase finds nothing, or too much.

import { elementOf, named, namesOf, SELECTORS } from './locate.js';
import { FIELDS, nameOf } from './names.js';
import { roleOf } from './roles.js';
import { allLinesOf, hasMarkupText, matcher, plain, textOf } from './text.js';
import { descendants } from './tree.js';
import { BACKDROP, presenceOf } from './visibility.js';
import { Blocked } from './wait.js';

const MOST_LISTED = 5;
/** Keeps a failure on a huge page quick. */
const MOST_COMPARED = 3000;
/** A longer text would not make a phrase that anyone would paste. */
const LONGEST_NAME = 120;

/** @param {string} text */
function pairsOf(text) {
  const padded = ` ${text.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** From 0 to 1, by the pairs of letters that they share. @param {string} one @param {string} other */
function likeness(one, other) {
  const [ours, theirs] = [pairsOf(one), pairsOf(other)];
  return (2 * [...ours].filter((pair) => theirs.has(pair)).length) / (ours.size + theirs.size);
}

/** @template T @param {T[]} items @param {(item: T) => number} score @param {number} least */
function best(items, score, least) {
  const scored = items.map((item) => ({ item, score: score(item) })).filter((one) => one.score >= least);
  const sorted = scored.sort((one, other) => other.score - one.score).map(({ item }) => item);
  return [...new Map(sorted.map((item) => [JSON.stringify(item), item])).values()].slice(0, 3);
}

/** @param {Element} element */
export function linesIn(element) {
  return allLinesOf(element).split('\n').map(plain).filter(Boolean);
}

/** The lines of visible text that are most like `text`. @param {Element} element @param {string} text */
export function nearestLines(element, text) {
  return best(linesIn(element).slice(0, MOST_COMPARED), (line) => likeness(text, line), 0.3);
}

/** How a step could name this element. @param {Element} element @param {string} kind The kind that the user wrote. @returns {Phrase[]} */
export function phrasesFor(element, kind) {
  const own = element.matches('iframe, frame') ? 'frame' : roleOf(element);
  const kinds = [
    element.matches(FIELDS) && (kind === 'field' || own === 'textbox') ? 'field' : own === 'img' ? 'image' : own,
    // Its label may be only a part of its name.
    element.matches(FIELDS) && kind !== 'field' && namesOf(element, 'field')[0] !== nameOf(element) ? 'field' : undefined,
    element.hasAttribute('data-testid') ? 'element' : undefined,
  ];
  return kinds.flatMap((word) => {
    if (!word || word === 'generic' || word === 'none') return [];
    // The list item around a link answers to the same text, but is not what was meant.
    const name = (word === kind || word in SELECTORS || nameOf(element)) && namesOf(element, word)[0];
    return name && name.length <= LONGEST_NAME ? [{ kind: word, name }] : [];
  });
}

/** @param {Element | Document} scope @param {Phrase} phrase @returns {Phrase[]} */
function nearestPhrases(scope, { kind, name, containing, within }) {
  const wanted = typeof name === 'string' ? name : (name?.source ?? containing ?? '');
  const seen = (/** @type {Element[]} */ elements) => elements.slice(0, MOST_COMPARED).filter((one) => presenceOf(one) >= BACKDROP);
  if (kind === 'selector') return [];
  if (containing != null && kind !== 'text' && kind !== 'area') {
    const lines = seen(named(scope, { kind, name })).flatMap(linesIn);
    const near = best(lines, (line) => likeness(containing, line), 0.2);
    if (near.length) return near.map((line) => ({ kind, name, containing: line, within }));
  }
  const texts = nearestLines(elementOf(scope), wanted).filter((line) => line.length <= LONGEST_NAME);
  if (kind === 'text' || kind === 'area') return texts.map((line) => ({ kind, name: line, within }));
  const elements = new Set([...seen(named(scope, { kind })), ...seen(descendants(scope, ':not(div, span), [role], [data-testid]'))]);
  const phrases = [...elements].flatMap((element) => phrasesFor(element, kind));
  const asText = texts.filter((line) => line === wanted && !phrases.some((one) => one.name === line));
  const all = [...phrases, ...asText.map((line) => ({ kind: 'text', name: line }))];
  const score = (/** @type {Phrase} */ one) => likeness(wanted, String(one.name)) + (one.kind === kind ? 0.45 : 0);
  // With nothing alike, others of the same kind still show what the page is.
  const alike = best(all.filter((one) => likeness(wanted, String(one.name)) > 0.4), score, 0);
  return (alike.length ? alike : best(all, score, 0.45)).map((one) => ({ ...one, within }));
}

/** @param {Element | Document} scope @param {Phrase} phrase */
function existsHidden(scope, phrase) {
  const { kind, name, containing } = phrase;
  const holdsText = (/** @type {string} */ text) => containing == null || text.includes(plain(containing));
  if (kind === 'text' || kind === 'area') return hasMarkupText(scope, name == null ? holdsText : matcher(name));
  return named(scope, phrase, true).some((one) => presenceOf(one) < BACKDROP && holdsText(plain(one.textContent)));
}

/** @param {Element | Document} scope @param {Phrase} phrase @param {Element[]} tooFew The matches, if an ordinal is past them. */
export function missing(scope, phrase, tooFew) {
  return new Blocked('missing', () => ({
    element: phrase,
    hidden: !tooFew.length && existsHidden(scope, phrase),
    nearest: tooFew.length ? [{ ...phrase, ordinal: { nth: tooFew.length } }] : nearestPhrases(scope, phrase),
  }));
}

/** @param {Phrase} phrase @param {Element[]} elements */
export function ambiguous(phrase, elements) {
  return new Blocked('ambiguous', () => ({
    element: phrase,
    count: elements.length,
    matches: elements.slice(0, MOST_LISTED).map((element, index) => ({
      phrase: { ...phrase, ordinal: { nth: index + 1 } },
      markup: markupOf(element),
    })),
  }));
}

/** Enough to find it in the source. @param {Element} element */
export function markupOf(element) {
  const attributes = ['id', 'class', 'role', 'name', 'href', 'data-testid'].filter((name) => element.getAttribute(name));
  const tag = [element.localName, ...attributes.map((name) => `${name}="${element.getAttribute(name)}"`)].join(' ');
  return `<${tag}>${textOf(element) || nameOf(element)}</${element.localName}>`;
}
