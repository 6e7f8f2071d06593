// A card that links to a project or a page.
import { clone, find } from '../dom.js';

/** @param {{ href: string, title: string, detail: string, archived?: boolean }} content */
export function tile({ href, title, detail, archived }) {
  const item = find(clone('tile'), 'li');
  Object.assign(find(item, 'a'), { href, textContent: title });
  find(item, 'span', '.muted').textContent = detail;
  find(item, 'span', '.badge').hidden = !archived;
  return item;
}

/** @type {(items: unknown[], noun: string) => string} */
export const count = ({ length }, noun) => `${length || 'No'} ${noun}${length === 1 ? '' : 's'}`;
