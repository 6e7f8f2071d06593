// Accessible names, as the "accname" standard computes them, and the labels of fields.

import { EDITOR, roleOf } from './roles.js';
import { asTyped, fold, plain } from './text.js';
import { childrenOf, closestOf, labelsOf, lineage, referenced, styleOf } from './tree.js';

const NAMED_BY_CONTENT = new Set(
  (
    'button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio ' +
    'row rowheader switch tab tooltip treeitem'
  ).split(' '),
);

/** The child that names each kind of element. @type {Record<string, string>} */
const CAPTIONS = { fieldset: 'legend', figure: 'figcaption', table: 'caption', svg: 'title' };

/** @type {Record<string, string>} */
const DEFAULT_LABELS = { submit: 'Submit', reset: 'Reset', button: '' };

const FIELD_ROLES = 'textbox searchbox combobox listbox spinbutton slider checkbox radio switch'.split(' ');

export const FIELDS =
  'input:not([type=hidden], [type=button], [type=submit], [type=reset], [type=image]), select, textarea, ' +
  `${EDITOR}, ${FIELD_ROLES.map((role) => `[role=${role}]`).join(', ')}`;

/**
 * @typedef {object} Walk
 * @property {Set<Element>} seen
 * @property {boolean} [inside] It is below the element being named, or in something that labels it.
 * @property {boolean} [referred] It came through `aria-labelledby`.
 * @property {boolean} [evenHidden]
 */

/** @param {Element} element @param {boolean} [evenHidden] To say what a hidden element would be called. */
export function nameOf(element, evenHidden) {
  return plain(alternative(element, { seen: new Set(), evenHidden }));
}

/** A quick way to rule most elements out: the first text in one is part of its name. @param {Element} element @param {string} name */
export function cannotBeNamed(element, name) {
  let first = /** @type {Node | null} */ (element);
  while (first instanceof Element) {
    if (first.shadowRoot || first.matches('[aria-label], [aria-labelledby], [aria-hidden], [role], svg, slot, select, textarea')) return false;
    first = first.firstChild;
    if (first instanceof Text && !first.data.trim()) first = first.nextSibling;
  }
  if (!(first instanceof Text) || asTyped(name).includes(asTyped(plain(first.data)))) return false;
  const drawn = first.parentElement?.checkVisibility({ visibilityProperty: true });
  return !!drawn && NAMED_BY_CONTENT.has(roleOf(element) ?? '') && !labelsOf(element).length;
}

/** All that a person might call a field, best first. @param {Element} field @param {boolean} [evenHidden] */
export function fieldNames(field, evenHidden) {
  const labels = [...labelsOf(field), ...referenced(field, 'aria-labelledby')];
  // A component's field is often labelled by a label around the slot or the host.
  const around = labels.length ? undefined : lineage(field).find((outer) => outer instanceof HTMLLabelElement && !outer.control);
  const names = [
    ...[...labels, ...(around ? [around] : [])].map(ownText),
    nameOf(field, evenHidden),
    ...['placeholder', 'aria-placeholder', 'data-placeholder'].map((name) => field.getAttribute(name) ?? ''),
  ];
  const own = names.map(plain).filter(Boolean);
  return own.length ? own : headerOver(field);
}

/** A field in a table often has no label but its column's. @param {Element} field */
function headerOver(field) {
  const cell = field.closest('td');
  const headers = cell?.closest('table')?.tHead?.rows;
  if (!cell || !headers?.length) return [];
  const { left, width } = cell.getBoundingClientRect();
  const isOver = (/** @type {DOMRect} */ box) => box.left <= left + width / 2 && left + width / 2 < box.right;
  const over = [...headers[headers.length - 1].cells].filter((header) => isOver(header.getBoundingClientRect()));
  return over.map((header) => plain(ownText(header))).filter(Boolean);
}

/** A label's text without generated content and nested controls. @param {Node} node @returns {string} */
export function ownText(node) {
  const parts = childrenOf(node).map((child) => {
    if (!(child instanceof Element)) return child instanceof Text ? child.data : '';
    return child.matches(`${FIELDS}, button, output`) || isUnspoken(child) ? '' : spaced(child, ownText(child));
  });
  return parts.join('');
}

/** @param {Element} element */
function isUnspoken(element) {
  const { display, visibility } = styleOf(element);
  return display === 'none' || visibility !== 'visible' || element.getAttribute('aria-hidden') === 'true';
}

/** @param {Element} element @param {string} text */
function spaced(element, text) {
  const runsOn = ['inline', 'contents'].includes(styleOf(element).display) && element.localName !== 'br';
  return runsOn ? text : ` ${text} `;
}

/** @param {Element} element @param {Walk} walk @returns {string} */
function alternative(element, walk) {
  if (walk.seen.has(element) || element.matches('script, style, noscript, template')) return '';
  if (walk.inside && !walk.evenHidden && isUnspoken(element)) return '';
  if (!walk.referred) {
    const labels = referenced(element, 'aria-labelledby');
    const text = labels.map((label) => fromLabel(label, { ...walk, referred: true })).join(' ');
    if (fold(text)) return text;
  }
  walk.seen.add(element);
  const role = roleOf(element) ?? '';
  // An item of a tree is not called by the items under it.
  if (walk.inside && role === 'group' && closestOf(element, '[role=treeitem]')) return '';
  const value = walk.inside ? embeddedValue(element, role) : null;
  if (value !== null) return value;
  const given = element.getAttribute('aria-label')?.trim() || (role === 'none' ? '' : nativeName(element, walk));
  if (fold(given)) return given;
  const content = walk.inside || NAMED_BY_CONTENT.has(role) ? contentName(element, { ...walk, inside: true }) : '';
  if (fold(content)) return content;
  return element.getAttribute('title') || element.getAttribute('placeholder') || content;
}

/** A label counts even when it is hidden. @param {Element} label @param {Walk} walk */
function fromLabel(label, walk) {
  return alternative(label, { ...walk, inside: true, evenHidden: walk.evenHidden || isUnspoken(label) });
}

/** What a control adds to the name of something around it. @param {Element} element @param {string} role */
function embeddedValue(element, role) {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(' ');
  if (!['textbox', 'searchbox', 'combobox', 'slider', 'spinbutton'].includes(role)) return null;
  if (element.matches('[type=password]')) return '';
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? element.textContent;
}

/** @param {Element} element @param {Walk} walk */
function nativeName(element, walk) {
  const labelled = labelsOf(element).map((label) => fromLabel(label, walk)).join(' ');
  if (fold(labelled)) return labelled;
  if (element instanceof HTMLInputElement && element.type in DEFAULT_LABELS) {
    return element.value || DEFAULT_LABELS[element.type];
  }
  if (element.matches('img, area, input[type=image]')) return element.getAttribute('alt') ?? '';
  if (element.matches('option, optgroup')) return element.getAttribute('label') ?? '';
  const tag = CAPTIONS[element.localName];
  const caption = tag && [...element.children].find((child) => child.localName === tag);
  return caption ? fromLabel(caption, walk) : '';
}

/** @param {Element} element @param {Walk} walk */
function contentName(element, walk) {
  const parts = childrenOf(element).map((child) => {
    if (child instanceof Element) return spaced(child, alternative(child, walk));
    return child instanceof Text ? child.data : '';
  });
  return generated(element, '::before') + parts.join('') + generated(element, '::after');
}

/** @param {Element} element @param {string} pseudo */
function generated(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  if (!style.content.includes('"') || style.display === 'none') return '';
  const tokens = [...style.content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)];
  // What follows a slash is the alternative text.
  const spoken = tokens.slice(tokens.findIndex(([token]) => token === '/') + 1);
  // Icon fonts draw with private-use characters, which nobody could type.
  const text = spoken.map(([, quoted]) => quoted?.replace(/\\[0-9a-f]+ ?|\p{Co}/gu, ' ').replace(/\\(.)/g, '$1')).join('');
  return style.display === 'inline' ? text : ` ${text} `;
}
