// A document's elements, each as a phrase that matches it alone.

import { linesIn, phrasesFor } from './explain.js';
import { locate } from './locate.js';
import { FIELDS } from './names.js';
import { roleOf } from './roles.js';
import { beginLook, descendants, lineage, parentOf } from './tree.js';
import { BACKDROP, presenceOf } from './visibility.js';
import { Blocked } from './wait.js';

/** Roles that steps use, named or not. */
const USED = /^(button|link|tab|menuitem.*|option|treeitem|heading|dialog|alertdialog|alert|status|log|table|grid|navigation|main)$/;
/** Roles that are worth a line only with a name. */
const USED_IF_NAMED = /^(img|form|region|group|radiogroup|list|menu|tablist|tabpanel|toolbar|tree|search|complementary|progressbar)$/;
/** Roles that are told from their like by a line of their text. */
const REPEATED = /^(row|listitem|article|treeitem)$/;
const LONGEST_LINE = 60;
/** An id that a person wrote. Those that a framework makes up have digits or colons, and change. */
const CHOSEN_ID = /^[a-z][a-z_-]+$/i;

/** A step would read a placeholder, an escape or the end of its string there. @param {unknown} text */
const canBeWritten = (text) => !/\{\{|\\$|\\["'”]|\p{Cs}/u.test(String(text)) && !['"', "'", '”'].every((quote) => String(text).includes(quote));

/** What each phrase matches, since the rows of a table all ask the same. @type {Map<string, Element[]>} */
const known = new Map();

/** @param {Phrase} phrase */
function matchesOf(phrase) {
  const key = JSON.stringify(phrase);
  try {
    if (!known.has(key)) known.set(key, locate(phrase).elements);
  } catch (thrown) {
    if (!(thrown instanceof Blocked)) throw thrown;
  }
  return known.get(key) ?? [];
}

/** @param {Phrase} phrase @param {Element} element */
const isJust = (phrase, element) => matchesOf(phrase).length === 1 && matchesOf(phrase)[0] === element;

/** The ways to name it without saying where it is, best first. None if steps have no use for it. @param {Element} element @returns {Phrase[]} */
function ownPhrases(element) {
  const role = roleOf(element) ?? '';
  const named = phrasesFor(element, 'field').filter(({ name }) => canBeWritten(name));
  if (element.matches('iframe, frame')) return [...named.filter(({ kind }) => kind === 'frame'), { kind: 'frame' }];
  if (element.matches(FIELDS)) return [...named, { kind: 'field' }];
  if (USED.test(role) && !element.matches('select option')) return [...named, { kind: role }];
  return named.filter(({ kind }) => kind === 'element' || USED_IF_NAMED.test(role));
}

/** The phrases for what is around it, innermost first. @param {Element} element @returns {Generator<Phrase>} */
function* placesOf(element) {
  for (const outer of lineage(parentOf(element))) {
    const kind = roleOf(outer) ?? '';
    const lines = REPEATED.test(kind) ? linesIn(outer).filter((line) => line.length <= LONGEST_LINE && canBeWritten(line)) : [];
    const phrases = [...ownPhrases(outer), ...lines.slice(0, 3).map((containing) => ({ kind, containing }))];
    yield* phrases.filter((phrase) => isJust(phrase, outer));
  }
}

/** @param {Element} element @returns {Phrase | undefined} */
function phraseFor(element) {
  const own = ownPhrases(element);
  const alone = own.find((phrase) => (phrase.name || own.length === 1) && isJust(phrase, element));
  if (alone) return alone;
  // An icon button often has an id and no name, and its position changes as the page fills.
  const byId = { kind: 'selector', name: `#${element.getAttribute('id') ?? ''}` };
  if (!own[0].name && CHOSEN_ID.test(byId.name.slice(1)) && isJust(byId, element)) return byId;
  for (const within of placesOf(element)) {
    if (isJust({ ...own[0], within }, element)) return { ...own[0], within };
  }
  // One behind a dialog is no match of a phrase that has a match in front.
  const nth = matchesOf(own[0]).indexOf(element) + 1;
  return nth ? { ...own[0], ordinal: { nth } } : undefined;
}

/** @param {number} most */
export function inspect(most) {
  beginLook();
  const phrases = [];
  for (const element of descendants(document, '*')) {
    if (phrases.length >= most) break;
    const phrase = ownPhrases(element).length && presenceOf(element) >= BACKDROP && phraseFor(element);
    if (phrase) phrases.push(phrase);
  }
  return phrases;
}
