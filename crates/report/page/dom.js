// Builds elements. A string only ever becomes a text node, and the page's policy forbids parsing one as HTML.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * A function is a listener, and a name that starts with `--` is a CSS variable.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] Or just the class.
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value == null || value === false) continue;
    else if (name.startsWith('--')) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces what the element holds.
 *
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child != null && child !== false) element.append(typeof child === 'number' ? String(child) : child);
  }
}

/**
 * Marks one of the elements as the current one, or none.
 *
 * @param {Element[]} elements
 * @param {number} index
 */
export function markCurrent(elements, index) {
  elements.forEach((element, at) => (element.ariaCurrent = at === index ? 'true' : null));
}

/**
 * The first few items, and a button for more. This is what keeps a page of 10,000 scenarios quick.
 *
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {number} first
 * @param {(item: Item, index: number) => HTMLElement} render
 */
export function paged(list, items, first, render) {
  const more = h('button', { class: 'more', click: () => show(Math.max(first, 200))?.querySelector('a')?.focus() });
  let shown = 0;
  /** @param {number} count */
  function show(count) {
    const added = items.slice(shown, shown + count).map((item, at) => render(item, shown + at));
    list.append(...added);
    shown += added.length;
    more.textContent = `Show more (${(items.length - shown).toLocaleString('en')} left)`;
    more.hidden = shown === items.length;
    return added.at(0);
  }
  show(first);
  return [list, more];
}
