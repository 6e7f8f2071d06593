// The small pieces that several views share.

import { fill, h } from './dom.js';
import { capitalised } from './words.js';

/** @import { Cause, Problem, Status, Tone } from './shapes.d.ts' */
/** @import { Child } from './dom.js' */

/** @type {Record<Status, Tone>} */
export const TONES = {
  failed: 'bad',
  flaky: 'unsure',
  cancelled: 'unsure',
  'not run': 'plain',
  passed: 'good',
  skipped: 'plain',
};

/**
 * Each status has a shape as well as a colour.
 *
 * @param {Status} status
 * @param {boolean} [isBesideItsName]
 */
export function mark(status, isBesideItsName) {
  const name = isBesideItsName ? { 'aria-hidden': 'true' } : { role: 'img', 'aria-label': status, title: status };
  return h('span', { class: `mark ${TONES[status]}`, 'data-status': status, ...name });
}

/**
 * A region that is named by its heading.
 *
 * @param {string} title
 * @param {Child} aside
 * @param {...(Child | Child[])} children
 */
export function section(title, aside, ...children) {
  const heading = h('div', 'heading', h('h2', {}, title), aside && h('div', 'faint', aside));
  return h('section', { 'aria-label': title }, heading, ...children);
}

/**
 * @param {Cause} cause
 * @param {'h2' | 'h3'} level
 */
export function causeBlock({ suspect, reason, clues }, level) {
  const verdict = suspect ? `Likely cause: ${suspect}` : 'Cause unclear';
  return h(
    'div',
    'cause',
    h(level, {}, h('span', `pill ${suspect ? 'bad' : 'plain'}`, verdict), ' ', h('span', 'reason', reason)),
    clues.length > 0 &&
      h(
        'ul',
        { class: 'clues', 'aria-label': 'Clues' },
        clues.map((clue) => h('li', {}, clue)),
      ),
  );
}

/** @param {Problem} problem */
export function problemBlock({ message, place, notes }) {
  const source =
    place &&
    h(
      'div',
      'source',
      h('div', 'faint', `${place.path}:${place.line}`),
      h('code', {}, place.parts[0].trimStart(), h('mark', {}, place.parts[1]), place.parts[2]),
    );
  return h(
    'div',
    'problem',
    h('p', 'message', message),
    source,
    notes.map((note) => textBox(note, 'note')),
  );
}

/**
 * Text as it was printed. A long one scrolls, so the keyboard has to reach it.
 *
 * @param {string} text
 * @param {string} [style]
 */
export function textBox(text, style = 'box') {
  const isLong = text.length > 400 || text.split('\n').length > 10;
  return h('pre', { class: `${style} ${isLong ? 'long' : ''}`, tabindex: isLong && 0 }, text);
}

/**
 * Its content is made when it is first opened.
 *
 * @param {Child[]} summary
 * @param {() => Child} content
 */
export function disclosure(summary, content) {
  const details = h('details', {}, h('summary', {}, summary));
  details.addEventListener('toggle', () => details.append(h('div', {}, content())), { once: true });
  return details;
}

/**
 * A stretch of time, within a whole.
 *
 * @param {number} at
 * @param {number} elapsed
 * @param {number} whole
 * @param {Tone} tone
 */
export function bar(at, elapsed, whole, tone) {
  const share = (/** @type {number} */ time) => `${(100 * Math.min(time, whole)) / (whole || 1)}%`;
  return h('span', { class: `bar ${tone}`, '--at': share(at), '--length': share(elapsed) });
}

/**
 * @param {string} name
 * @param {string[]} columns
 * @param {Child[][]} rows
 */
export function table(name, columns, rows) {
  const head = h(
    'tr',
    {},
    columns.map((column) => h('th', { scope: 'col', 'data-column': column }, column)),
  );
  const cell = (/** @type {Child} */ child, /** @type {number} */ at) => h('td', { 'data-column': columns[at] }, child);
  const body = rows.map((row) => h('tr', {}, row.map(cell)));
  return h('div', 'card', h('table', { 'aria-label': name }, h('thead', {}, head), h('tbody', {}, body)));
}

/**
 * @param {string} title
 * @param {Child} content
 */
export function openDialog(title, content) {
  const close = h('button', { click: () => dialog.close() }, 'Close');
  const heading = h('div', 'heading', h('h2', {}, title), close);
  const dialog = h('dialog', { 'aria-label': title, closedby: 'any', close: () => dialog.remove() }, heading, content);
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {string} label
 * @param {string} what
 * @param {() => string} text
 */
export function copyButton(label, what, text) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      announce(`Copied ${what}`);
    } catch {
      // A report that is served over plain HTTP has no clipboard.
      const field = h('textarea', { readonly: true, 'aria-label': capitalised(what) }, text());
      openDialog(`Copy ${what}`, field);
      field.focus();
      field.select();
    }
  }
  return h('button', { click: copy }, label);
}

/** @param {string} text */
function announce(text) {
  const toast = h('span', { animationend: () => toast.remove() }, text);
  fill(/** @type {Element} */ (document.getElementById('toast')), toast);
}
