// A document as evidence: its markup, and what assistive technology makes of it.

import { nameOf } from './names.js';
import { roleOf } from './roles.js';
import { checkedState, isDisabled, stateOf, valuesOf } from './states.js';
import { plain } from './text.js';
import { beginLook, childrenOf, rootsOf, styleOf } from './tree.js';

const MOST_LINES = 5000;
/** Left out rather than cut, since a cut could split a secret. */
const LONGEST_MARKUP = 8_000_000;

const PASSWORDS = 'input:is([type=password], [autocomplete$=-password])';
const TOKENS = ':is(input[type=hidden], meta):is([name*=csrf i], [name*=xsrf i], [name*=token i])';

function markup() {
  const roots = rootsOf(document);
  const shadowRoots = roots.filter((root) => root instanceof ShadowRoot);
  const top = document.documentElement;
  const opening = /** @type {Element} */ (top.cloneNode()).outerHTML.replace(/<\/[^<]*$/, '');
  let html = `${document.doctype ? '<!doctype html>\n' : ''}${opening}${top.getHTML({ shadowRoots })}</${top.localName}>`;
  // Frameworks copy what is typed into the attribute.
  for (const holder of roots.flatMap((root) => [...root.querySelectorAll(`${PASSWORDS}, ${TOKENS}`)])) {
    const emptied = /** @type {Element} */ (holder.cloneNode());
    for (const name of ['value', 'content']) emptied.removeAttribute(name);
    html = html.replace(holder.outerHTML, () => emptied.outerHTML);
  }
  return html.length > LONGEST_MARKUP ? null : html.toWellFormed();
}

/** @param {Element} element @param {string} role @param {string} name */
function lineFor(element, role, name) {
  const states = [checkedState(element), stateOf(element, 'expanded'), stateOf(element, 'selected'), isDisabled(element) && 'disabled'];
  const value = element.matches(`input:not([type=checkbox], [type=radio], ${PASSWORDS}), textarea, select`) && valuesOf(element)[0];
  const marks = states.filter((state) => state && state !== 'not selected').map((state) => ` [${state}]`);
  return `${role}${name && ` "${name}"`}${marks.join('')}${value && value !== name ? `: ${JSON.stringify(value)}` : ''}`;
}

function outline() {
  /** @type {string[]} */
  const lines = [];
  /** @param {Element} element @param {string} indent @param {string} said The name around it, whose words need no repeating. */
  function visit(element, indent, said) {
    const { display, visibility } = styleOf(element);
    if (lines.length >= MOST_LINES || display === 'none' || element.matches('[aria-hidden=true], noscript')) return;
    const role = element.matches('iframe, frame') ? 'frame' : roleOf(element);
    if (role && !['generic', 'none', 'document'].includes(role) && visibility === 'visible') {
      said = nameOf(element);
      lines.push(indent + lineFor(element, role, said));
      indent += '  ';
    }
    const isShut = element.matches('details:not([open])');
    for (const child of element.matches('textarea, iframe') ? [] : childrenOf(element)) {
      if (child instanceof Element && (!isShut || child.matches('summary'))) visit(child, indent, said);
      const text = child instanceof Text && !isShut && visibility === 'visible' && plain(child.data);
      if (text && !said.includes(text)) lines.push(`${indent}text "${text}"`);
    }
  }
  visit(document.documentElement, '', '');
  return [...lines, ...(lines.length >= MOST_LINES ? ['…'] : [])].join('\n').toWellFormed();
}

/** @param {boolean} isTop A frame gives only its outline. */
export function snapshot(isTop) {
  beginLook();
  const isEmpty = !document.documentElement;
  return { url: location.href, html: isTop && !isEmpty ? markup() : null, outline: isEmpty ? '' : outline() };
}
