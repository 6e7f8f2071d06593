// Covers secrets while pictures are taken. It changes no element, so neither the app nor a step can tell.

import { beginLook, rootsOf } from './tree.js';
import { drawn, isScriptless } from './wait.js';

const HIGHLIGHT = 'greenroom-secret';
/** A shorter secret counts only as a whole word, as it does in text. Longer ones are looked up by this much of their start. */
const PREFIX = 4;
/** The blur is for a field whose own styles win over the background. */
const BLACKED_OUT = { backgroundColor: '#000', filter: 'brightness(0) blur(6px)' };

/** @param {string[]} secrets @returns {(text: string) => [number, number][]} Gives the start and the end of each. */
function finderOf(secrets) {
  const forms = secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]);
  const byStart = Map.groupBy(new Set(forms), (form) => form.slice(0, PREFIX));
  const lengths = new Set([...byStart.keys()].map((start) => start.length));
  return (text) => {
    /** @type {[number, number][]} */
    const places = [];
    for (const length of lengths) {
      for (let at = 0; at + length <= text.length; at++) {
        for (const form of byStart.get(text.slice(at, at + length)) ?? []) {
          const isInsideAWord = length < PREFIX && /[a-z\d]/i.test(text.charAt(at - 1) + text.charAt(at + length));
          if (text.startsWith(form, at) && !isInsideAWord) places.push([at, at + form.length]);
        }
      }
    }
    return places;
  };
}

/** @param {Document | ShadowRoot} root */
function* textNodesIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    if (node.data && !node.parentElement?.matches('script, style')) yield node;
  }
}

/** In one node, or running over several. @param {Document | ShadowRoot} root @param {ReturnType<typeof finderOf>} find */
function rangesIn(root, find) {
  /** @type {{ node: Text, start: number }[]} */
  const pieces = [];
  let text = '';
  for (const node of textNodesIn(root)) {
    pieces.push({ node, start: text.length });
    text += node.data;
  }
  const pieceAt = (/** @type {number} */ at) => pieces.findLast(({ start }) => start <= at) ?? pieces[0];
  // A short secret may be a word of its own node, and still touch the text of the next.
  const short = pieces.flatMap(({ node, start }) => find(node.data).flatMap(([from, to]) => (to - from < PREFIX ? [[start + from, start + to]] : [])));
  return [...find(text), ...short].map(([from, to]) => {
    const [first, last, range] = [pieceAt(from), pieceAt(to - 1), new Range()];
    range.setStart(first.node, from - first.start);
    range.setEnd(last.node, to - last.start);
    return range;
  });
}

/** @param {Document | ShadowRoot} root @param {ReturnType<typeof finderOf>} find */
function fieldsIn(root, find) {
  const shown = (/** @type {any} */ field) => (field instanceof HTMLSelectElement ? field.textContent : `${field.value}\n${field.placeholder}`);
  return [...root.querySelectorAll('input:not([type=hidden]), textarea, select')].filter((field) => find(shown(field)).length);
}

/** The elements with text of a range that WebKit would draw in spite of a highlight. @param {Range[]} ranges */
function showingThrough(ranges) {
  if (!navigator.vendor.startsWith('Apple')) return [];
  const holders = ranges.flatMap((range) => {
    const around = range.commonAncestorContainer;
    const inside = around instanceof Element ? [...around.querySelectorAll('*')].filter((one) => range.intersectsNode(one)) : [];
    return [range.startContainer.parentElement ?? [], range.endContainer.parentElement ?? [], inside].flat();
  });
  return holders.filter((holder) => {
    const { textShadow, webkitUserSelect, webkitTextStrokeWidth } = getComputedStyle(holder);
    return holder instanceof SVGElement || textShadow !== 'none' || webkitUserSelect === 'none' || parseFloat(webkitTextStrokeWidth) > 0;
  });
}

/** @param {Document | ShadowRoot} root @param {CSSStyleSheet} sheet @param {boolean} wanted */
function adopt(root, sheet, wanted) {
  if (root.adoptedStyleSheets.includes(sheet) === wanted) return;
  root.adoptedStyleSheets = wanted ? [...root.adoptedStyleSheets, sheet] : root.adoptedStyleSheets.filter((other) => other !== sheet);
}

function makeCover() {
  /** @type {Set<string>} */
  const secrets = new Set();
  let find = finderOf([]);
  /** @type {(Document | ShadowRoot)[]} */
  let roots = [];
  /** @type {Map<Element, Animation>} */
  const blackouts = new Map();
  /** @type {Element[]} */
  let hidden = [];
  const sheet = new CSSStyleSheet();
  // A selection is drawn over a highlight.
  sheet.replaceSync(`::highlight(${HIGHLIGHT}), ::selection { color: #000 !important; background-color: #000 !important; text-shadow: none !important; }`);
  const blur = new CSSStyleSheet();
  blur.replaceSync(':root { filter: blur(10px) !important; }');
  const changes = new MutationObserver(coverText);
  let frame = 0;

  function coverText() {
    beginLook();
    // Where no script runs, no observer does either, so the text that is still to come cannot be followed.
    adopt(document, blur, secrets.size > 0 && isScriptless() && document.readyState === 'loading');
    roots = rootsOf(document);
    const ranges = roots.flatMap((root) => rangesIn(root, find));
    hidden = showingThrough(ranges);
    for (const root of roots) {
      adopt(root, sheet, ranges.length > 0);
      changes.observe(root, { subtree: true, childList: true, characterData: true });
    }
    if (ranges.length) CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges));
    else CSS.highlights.delete(HIGHLIGHT);
    coverFields();
  }

  /** Before every frame, since nothing tells of a value that a script sets. */
  function coverFields() {
    const wanted = new Set([...hidden, ...roots.flatMap((root) => fieldsIn(root, find))]);
    for (const [element, blackout] of blackouts) {
      if (!wanted.has(element) && blackouts.delete(element)) blackout.cancel();
    }
    for (const element of wanted) {
      if (!blackouts.has(element)) blackouts.set(element, element.animate(hidden.includes(element) ? { opacity: [0, 0] } : BLACKED_OUT, { fill: 'forwards' }));
    }
    cancelAnimationFrame(frame);
    if (secrets.size) frame = requestAnimationFrame(coverFields);
  }

  return {
    /** Says whether the document has any of these, once their cover has been drawn. @param {string[]} more */
    async add(more) {
      for (const secret of more) secrets.add(secret);
      find = finderOf([...secrets]);
      coverText();
      const findMore = finderOf(more);
      const hasAny = roots.some((root) => rangesIn(root, findMore).length || fieldsIn(root, findMore).length);
      if (hasAny) await drawn();
      return hasAny;
    },

    drawn,

    /** What the document may show, with a line for each piece. */
    text() {
      beginLook();
      const values = (/** @type {Document | ShadowRoot} */ root) => [...root.querySelectorAll('input:not([type=hidden]), textarea')].map((/** @type {any} */ field) => field.value);
      return rootsOf(document).flatMap((root) => [...[...textNodesIn(root)].map((node) => node.data), ...values(root)]).join('\n').toWellFormed();
    },

    lift() {
      secrets.clear();
      find = finderOf([]);
      coverText();
      changes.disconnect();
    },
  };
}

// A document has one cover, however often this runs in it.
/** @type {any} */ (globalThis).cover ??= makeCover();
