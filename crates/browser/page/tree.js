// The flat tree: the document as it is rendered, with shadow roots opened and slots filled.

/** What has been worked out during one look at the page. Nothing can change within a look. */
let memory = new Map();

export function beginLook() {
  memory = new Map();
}

/** Notes that this look depends on another document, whose changes do not show in this one. */
export const lookBeyond = () => memory.set(lookBeyond, true);
export const hasLookedBeyond = () => memory.has(lookBeyond);

/**
 * Makes `work` run once per look for each argument.
 * @template K, V
 * @param {(key: K) => V} work
 * @returns {(key: K) => V}
 */
export function perLook(work) {
  return (key) => {
    let known = memory.get(work);
    if (!known) memory.set(work, (known = new Map()));
    if (!known.has(key)) known.set(key, work(key));
    return known.get(key);
  };
}

export const styleOf = perLook((/** @type {Element} */ element) => getComputedStyle(element));

/** The document and every open shadow root in it. */
export const rootsOf = perLook((/** @type {Document} */ page) => {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [page];
  for (const root of roots) {
    const walker = page.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = /** @type {Element} */ (walker.currentNode).shadowRoot;
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
});

/** @param {Node} node @returns {Element | null} */
export function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/** @param {Node} node @returns {Node[]} */
export function childrenOf(node) {
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  const parent = /** @type {Element} */ (node).shadowRoot ?? node;
  for (let child = parent.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

/** The element and those around it, innermost first. @param {Element | null} element */
export function lineage(element) {
  const line = [];
  for (; element; element = parentOf(element)) line.push(element);
  return line;
}

/** @param {Element | null} element @param {string} selector */
export function closestOf(element, selector) {
  while (element && !element.matches(selector)) element = parentOf(element);
  return element;
}

/** @param {Element} outer @param {Element | null} inner */
export function encloses(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return inner === outer;
}

/** Those that enclose none of the others. @param {Element[]} elements */
export function innermost(elements) {
  if (elements.length < 2) return elements;
  const outer = withAncestors(elements.flatMap((element) => parentOf(element) ?? []));
  return elements.filter((element) => !outer.has(element));
}

/** The hosts and slots, and all that is around one. Under any other element, the flat tree is the plain one. */
export const crossingsOf = perLook((/** @type {Document} */ page) => {
  const shadows = rootsOf(page).filter((root) => root instanceof ShadowRoot);
  return withAncestors(shadows.flatMap((root) => [root.host, ...root.querySelectorAll('slot')]));
});

/** @param {Element[]} elements */
export function withAncestors(elements) {
  /** @type {Set<Element>} */
  const all = new Set();
  for (const element of elements) {
    for (let at = /** @type {Element | null} */ (element); at && !all.has(at); at = parentOf(at)) all.add(at);
  }
  return all;
}

/** In rendering order. @param {Element | Document} scope @param {string} selector */
export function descendants(scope, selector) {
  if (rootsOf(document).length === 1) return [...scope.querySelectorAll(selector)];
  const crossings = crossingsOf(document);
  const found = [];
  const ahead = childrenOf(scope).reverse();
  for (let node; (node = ahead.pop()); ) {
    if (!(node instanceof Element)) continue;
    if (node.matches(selector)) found.push(node);
    if (crossings.has(node)) childrenOf(node).reverse().forEach((child) => ahead.push(child));
    else node.querySelectorAll(selector).forEach((inner) => found.push(inner));
  }
  return found;
}

/** The elements that an attribute such as `aria-labelledby` points to. @param {Element} element @param {string} name */
export function referenced(element, name) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const ids = element.getAttribute(name)?.trim().split(/\s+/) ?? [];
  return ids.map((id) => root.getElementById(id)).filter((found) => found !== null);
}

// `element.labels` walks the whole document for each element.
const labelsByControl = perLook((/** @type {Document} */ page) => {
  const labels = rootsOf(page).flatMap((root) => [...root.querySelectorAll('label')]);
  return Map.groupBy(labels, (label) => /** @type {Element | null} */ (label.control));
});

/** @param {Element} element */
export function labelsOf(element) {
  return labelsByControl(document).get(element) ?? [];
}

export function focusedElement() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}
