// Roles, as "ARIA in HTML" gives them.

import { closestOf, parentOf } from './tree.js';

const SECTIONING =
  'article, aside, main, nav, section, [role=article], [role=complementary], [role=main], [role=navigation], [role=region]';
const NAMED = ':is([aria-label]:not([aria-label=""]), [aria-labelledby], [title]:not([title=""]))';
const FOCUSABLE = 'a[href], button, input, select, textarea, [tabindex]';

export const EDITOR = '[contenteditable]:not([contenteditable=false])';

/** The elements that may have each role without saying so. @type {Record<string, string>} */
const IMPLIED = {
  article: 'article',
  banner: 'header',
  blockquote: 'blockquote',
  button: 'button, input:is([type=button], [type=submit], [type=reset], [type=image], [type=file]), details > summary',
  caption: 'caption',
  cell: 'td',
  checkbox: 'input[type=checkbox]',
  code: 'code',
  columnheader: 'th',
  combobox: 'select, input[list]',
  complementary: 'aside',
  contentinfo: 'footer',
  definition: 'dd',
  deletion: 'del, s',
  dialog: 'dialog',
  document: 'html',
  emphasis: 'em',
  figure: 'figure',
  form: 'form',
  generic: 'div, span',
  gridcell: 'td',
  group: 'fieldset, details, optgroup, address, hgroup',
  heading: 'h1, h2, h3, h4, h5, h6',
  img: 'img, svg',
  insertion: 'ins',
  link: 'a[href], area[href]',
  list: 'ul, ol, menu',
  listbox: 'select, datalist',
  listitem: 'li',
  main: 'main',
  mark: 'mark',
  math: 'math',
  meter: 'meter',
  navigation: 'nav',
  none: 'img',
  option: 'option',
  paragraph: 'p',
  progressbar: 'progress',
  radio: 'input[type=radio]',
  region: `section${NAMED}`,
  row: 'tr',
  rowgroup: 'thead, tbody, tfoot',
  rowheader: 'th',
  search: 'search',
  searchbox: 'input[type=search]',
  separator: 'hr',
  slider: 'input[type=range]',
  spinbutton: 'input[type=number]',
  status: 'output',
  strong: 'strong',
  subscript: 'sub',
  superscript: 'sup',
  table: 'table',
  term: 'dt, dfn',
  textbox: `textarea, input, ${EDITOR}`,
  time: 'time',
};

const ONLY_EXPLICIT =
  'alert alertdialog application feed grid log marquee menu menubar menuitem menuitemcheckbox menuitemradio note ' +
  'radiogroup scrollbar switch tab tablist tabpanel timer toolbar tooltip tree treegrid treeitem';
const ROLES = new Set([...Object.keys(IMPLIED), ...ONLY_EXPLICIT.split(' ')]);

/** @type {Map<string, string[]>} */
const rolesByTag = new Map();

/** @param {string} word */
export function canonicalRole(word) {
  if (word === 'image') return 'img';
  return word === 'presentation' ? 'none' : word;
}

/** Matches at least every element with this role. @param {string} role */
export function selectorFor(role) {
  return role in IMPLIED ? `${IMPLIED[role]}, [role]` : '[role]';
}

/** @param {Element} element @returns {string | undefined} */
export function roleOf(element) {
  const words = element.getAttribute('role')?.toLowerCase().split(/\s+/);
  const explicit = words?.map(canonicalRole).find((word) => ROLES.has(word));
  // What can be focused or has a name cannot be mere decoration.
  const overruled = explicit === 'none' && element.matches(`${FOCUSABLE}, [aria-label], [aria-labelledby]`);
  return explicit && !overruled ? explicit : impliedRole(element);
}

/** @param {Element} element */
function impliedRole(element) {
  const tag = element.localName;
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (tag === 'input' && element.matches('[type=hidden]')) return undefined;
  if (tag === 'img') return element.matches(`[alt=""]:not(${NAMED})`) ? 'none' : 'img';
  if ((tag === 'header' || tag === 'footer') && closestOf(parentOf(element), SECTIONING)) return 'generic';
  if (tag === 'td' || tag === 'th' || tag === 'tr') return tablePartRole(element);
  if (element.hasAttribute('contenteditable') && element.matches(`:is(div, span, body)${EDITOR}`)) return 'textbox';
  return rolesOfTag(tag).find((role) => element.matches(IMPLIED[role]));
}

/** @param {string} tag */
function rolesOfTag(tag) {
  let roles = rolesByTag.get(tag);
  if (!roles) {
    roles = Object.keys(IMPLIED).filter((role) => IMPLIED[role].split(/\W+/).includes(tag));
    rolesByTag.set(tag, roles);
  }
  return roles;
}

/** @param {Element} part @returns {string} */
function tablePartRole(part) {
  const table = closestOf(part, 'table');
  const tableRole = table && roleOf(table);
  if (tableRole === 'none') return 'none';
  if (part.localName === 'tr') return 'row';
  if (part.localName === 'td') return tableRole === 'grid' || tableRole === 'treegrid' ? 'gridcell' : 'cell';
  const scope = part.getAttribute('scope');
  if (scope) return scope.startsWith('row') ? 'rowheader' : 'columnheader';
  return part.matches(':not(thead) > tr:has(> td) > *') ? 'rowheader' : 'columnheader';
}
