// The state and the value of an element.

import { FIELDS, ownText } from './names.js';
import { roleOf } from './roles.js';
import { plain, textOf } from './text.js';
import { closestOf, descendants, encloses, focusedElement, innermost, lineage, referenced } from './tree.js';

const CHECKABLE = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio'];

/** A label stands for its control. @param {Element} element */
export function controlOf(element) {
  if (element.matches('a, button, input, select, textarea, [role], [contenteditable]')) return element;
  return /** @type {HTMLLabelElement | null} */ (closestOf(element, 'label'))?.control ?? element;
}

/** The code editor that takes its input through this element, and draws its text elsewhere. @param {Element} element */
export function codeEditorOf(element) {
  const isInlet = element.matches(':is(textarea, .native-edit-context):not([aria-hidden=true], .find-widget *)');
  return isInlet ? element.closest('.monaco-editor, .CodeMirror, .ace_editor') : null;
}

/** The widget that is drawn in the place of a `<select>`, as Select2 does. @param {Element} element */
export function widgetOf(element) {
  const next = element.matches('select[aria-hidden=true]') ? element.nextElementSibling : null;
  return next?.matches('[role=combobox]') ? next : next?.querySelector('[role=combobox]');
}

/** @param {Element} element */
export function isDisabled(element) {
  if (element.matches(':disabled') || closestOf(element, 'button:disabled')) return true;
  return closestOf(element, '[aria-disabled]')?.getAttribute('aria-disabled') === 'true';
}

/** `checked`, `unchecked` or `mixed`; nothing if it is not something to check. @param {Element} element */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && ['checkbox', 'radio'].includes(element.type)) {
    if (element.indeterminate) return 'mixed';
    return element.checked ? 'checked' : 'unchecked';
  }
  const said = element.getAttribute('aria-checked') ?? element.getAttribute('aria-pressed');
  if (said === null && !CHECKABLE.includes(roleOf(element) ?? '')) return undefined;
  if (said === 'mixed') return said;
  return said === 'true' ? 'checked' : 'unchecked';
}

/** @param {Element} element */
export function hasFocus(element) {
  const focused = focusedElement();
  return focused === element || (!!element.shadowRoot && encloses(element, focused));
}

/** @param {Element} element */
function expandedState(element) {
  const details = element.localName === 'summary' ? element.parentElement : element;
  const said = details instanceof HTMLDetailsElement ? String(details.open) : element.getAttribute('aria-expanded');
  if (said === null) return undefined;
  return said === 'true' ? 'expanded' : 'collapsed';
}

/** @param {Element} element */
function selectedState(element) {
  if (element instanceof HTMLOptionElement) return element.selected ? 'selected' : 'not selected';
  const said = element.getAttribute('aria-selected');
  if (said === null && !['tab', 'option', 'row', 'gridcell', 'treeitem'].includes(roleOf(element) ?? '')) return undefined;
  return said === 'true' ? 'selected' : 'not selected';
}

/** @param {Element} element */
function loadedState(element) {
  if (!(element instanceof HTMLImageElement)) return undefined;
  if (element.complete) return element.naturalWidth > 0 ? 'loaded' : 'broken';
  if (element.loading === 'lazy') element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return 'still loading';
}

/** @param {Element} element */
function validState(element) {
  if (element.matches(':invalid, [aria-invalid]:not([aria-invalid=false], [aria-invalid=""])')) return 'invalid';
  return element.matches(`${FIELDS}, form, fieldset, [aria-invalid]`) ? 'valid' : undefined;
}

/** Its hints and errors, as far as they are seen. @param {Element} element */
export function descriptionOf(element) {
  const pointedTo = ['aria-describedby', 'aria-errormessage'].flatMap((name) => referenced(element, name));
  const own = [element.getAttribute('aria-description'), element.getAttribute('title'), Reflect.get(element, 'validationMessage')];
  return plain([...pointedTo.map(textOf), ...own].join(' '));
}

/**
 * Which of `state` and its opposites the element is in; nothing if it can be in none of them.
 * @param {Element} element @param {string} state
 */
export function stateOf(element, state) {
  switch (state) {
    case 'enabled':
    case 'disabled':
      return isDisabled(element) ? 'disabled' : 'enabled';
    case 'checked':
    case 'unchecked':
      return checkedState(element);
    case 'expanded':
    case 'collapsed':
      return expandedState(element);
    case 'focused':
      return hasFocus(element) ? state : 'not focused';
    case 'selected':
      return selectedState(element);
    case 'invalid':
    case 'valid':
      return validState(element);
    default:
      return loadedState(element);
  }
}

/** The choice that a searchable list draws over its own empty input. @param {Element} input */
function drawnOver(input) {
  const field = input.getBoundingClientRect();
  const liesOver = (/** @type {Element} */ element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left <= field.left + 8 && right > field.left && top < field.bottom && bottom > field.top;
  };
  const isHint = (/** @type {Element} */ element) => element.matches('label, legend, fieldset, [class*=placeholder i], [id*=placeholder i]');
  const near = descendants(lineage(input)[2] ?? input, '*').filter((element) => liesOver(element) && textOf(element));
  return near.some(isHint) ? '' : innermost(near).map(textOf).join(', ');
}

/** Each way to say its value, best first; none if it has no value. @param {Element} element @returns {string[]} */
export function valuesOf(element) {
  if (element instanceof HTMLSelectElement) {
    const options = [...element.selectedOptions];
    return [options.map((option) => option.label).join(', '), options.map((option) => option.value).join(', ')];
  }
  if (element instanceof HTMLInputElement && element.role === 'combobox') return [element.value || drawnOver(element)];
  if (element.matches('input, textarea, output, progress, meter')) {
    return [String(/** @type {HTMLInputElement} */ (element).value)];
  }
  const said = ['aria-valuetext', 'aria-valuenow'].map((name) => element.getAttribute(name)).filter((value) => value !== null);
  if (said.length || !(element instanceof HTMLElement)) return said;
  // Without its arrow and its button to clear it.
  if (roleOf(element) === 'combobox' && !element.isContentEditable) return [plain(ownText(element)), textOf(element)];
  const holdsText = element.isContentEditable || ['textbox', 'searchbox', 'combobox'].includes(roleOf(element) ?? '');
  return holdsText ? [textOf(element), element.innerText.replace(/\n+/g, '\n').trim()] : [];
}
