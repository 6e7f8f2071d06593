// Getting an element ready for an action, and saying how the action is to be carried out.

import { found } from './checks.js';
import { markupOf } from './explain.js';
import { guard } from './guard.js';
import { locate, locateOne } from './locate.js';
import { pointOn, pointOutside, takersOf } from './pointer.js';
import { roleOf } from './roles.js';
import { checkedState, codeEditorOf, controlOf, hasFocus, isDisabled, widgetOf } from './states.js';
import { plain } from './text.js';
import { beginLook, descendants, encloses, focusedElement } from './tree.js';
import { prepareUpload } from './uploads.js';
import { TRANSPARENT } from './visibility.js';
import { Blocked, drawn, notePassword, unfit } from './wait.js';

const TEXT_FIELDS =
  'textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit], [type=reset], [type=image], [type=hidden])';

/** Inputs that take no text from the keyboard, with an example of what each does take. @type {Record<string, string>} */
const PICKERS = {
  date: '2030-12-31',
  time: '23:59',
  'datetime-local': '2030-12-31T23:59',
  month: '2030-12',
  week: '2030-W52',
  color: '#336699',
  range: 'a number on its scale',
};

/** The change that `apply` makes. @type {{ element: Element, change: () => unknown } | undefined} */
let prepared;

/** @param {Phrase} phrase @param {Action} action @returns {Means} */
export function prepare(phrase, action) {
  if (action.verb === 'upload') return prepareUpload(phrase, action.value.length);
  if (action.verb === 'type' && phrase.kind === 'selector' && phrase.name === ':focus') {
    const focused = focusedElement();
    if (!focused || (focused === document.body && !takesText(focused))) throw found(() => ['nothing has the focus']);
    // Keys do something in a list or on a canvas too.
    return takesText(focused) ? write(/** @type {HTMLElement} */ (focused), action.verb, action.value) : { by: 'keyboard', editor: false };
  }
  const element = locateOne(phrase, TRANSPARENT);
  const control = controlOf(element);
  notePassword(control);
  // These work on what is disabled too.
  switch (action.verb) {
    case 'hover':
      return aim(element, phrase, 'hover');
    case 'clickOutside': {
      const { point, hit } = pointOutside(element);
      guard({ device: 'pointer', targets: () => [hit] });
      return { by: 'pointer', point };
    }
    case 'scrollTo':
      prepared = { element, change: () => scrollToMiddle(element) };
      return { by: 'script' };
  }
  if (action.verb === 'check' && isAlready(control, action.value)) return { by: 'nothing' };
  if (isDisabled(control)) throw new Blocked('disabled');
  switch (action.verb) {
    case 'select':
      return choose(widgetOf(control) ?? control, [action.value], false);
    case 'selectMany':
      return choose(widgetOf(control) ?? control, action.value, true);
    case 'fill':
    case 'type':
    case 'compose':
      return write(editableIn(control), action.verb, action.value);
    default:
      return aim(element, phrase, 'pointer');
  }
}

/** @param {Element} element */
function scrollToMiddle(element) {
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  return drawn();
}

/** @param {Element} control @param {boolean} wanted */
function isAlready(control, wanted) {
  const state = checkedState(control);
  if (!state) throw unfit(`it is not a checkbox, a radio or a switch but ${markupOf(control)}`);
  if (state === 'checked' && !wanted && roleOf(control) === 'radio') {
    throw unfit('a radio is unchecked by checking another');
  }
  return state === (wanted ? 'checked' : 'unchecked');
}

/** One that the click took away, as from a list of open tasks, has followed it too. @param {Phrase} phrase @param {boolean} wanted */
export function requireToggled(phrase, wanted) {
  const states = locate(phrase, TRANSPARENT).elements.map((element) => checkedState(controlOf(element)));
  const reached = wanted ? 'checked' : 'unchecked';
  const tookItsPlace = phrase.ordinal && clicked && (!clicked.isConnected || checkedState(controlOf(clicked)) === reached);
  if (states.length && !states.includes(reached) && !tookItsPlace) throw found(() => [`it is ${states[0]}`]);
}

/** @type {Element | undefined} */
let clicked;

/** @param {Element} element @param {Phrase} phrase @param {'pointer' | 'hover'} device @returns {Means} */
function aim(element, phrase, device) {
  if (element instanceof HTMLOptionElement && element.closest('select:not([multiple], [size])')) {
    throw unfit('an option of a drop-down list is picked with `I select "…" from …`');
  }
  const point = pointOn(element);
  const takers = takersOf(element);
  const targets = () => {
    if (element.isConnected) return takers;
    // A list that is rendered afresh has the same element in a new node.
    beginLook();
    try {
      return takersOf(locateOne(phrase, TRANSPARENT));
    } catch {
      return [];
    }
  };
  guard({ device, targets });
  clicked = element;
  return { by: 'pointer', point };
}

/** @param {Element} list @param {string[]} labels @param {boolean} only No other option stays selected. @returns {Means} */
function choose(list, labels, only) {
  if (!(list instanceof HTMLSelectElement)) {
    return { by: 'option', closed: roleOf(list) !== 'listbox' && list.getAttribute('aria-expanded') !== 'true' };
  }
  if (labels.length !== 1 && !list.multiple) throw unfit('it takes exactly one option');
  requireReachable(list);
  const options = [...list.options].filter((option) => !option.matches(':disabled'));
  const chosen = labels.map((label) => {
    const option = options.find((one) => plain(one.label) === plain(label)) ?? options.find((one) => one.value === label);
    if (!option) throw new Blocked('noOption', () => ({ label, options: options.map((one) => one.label) }));
    return option;
  });
  return bySetting(list, () => {
    if (only) list.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
  });
}

/** Native pop-ups are out of reach of input, so their outcome is set, with the events that they would send. @param {Element} element @param {() => void} set @returns {Means} */
function bySetting(element, set) {
  const change = () => {
    set();
    element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    element.dispatchEvent(new Event('change', { bubbles: true }));
  };
  prepared = { element, change };
  return { by: 'script' };
}

/** What is inert, or behind a modal dialog, refuses the focus. @param {HTMLElement} element */
function requireReachable(element) {
  if (!hasFocus(element)) element.focus();
  if (!hasFocus(element)) throw new Blocked('unfocused');
}

/** @param {Element} element */
function takesText(element) {
  return element.matches(TEXT_FIELDS) || /** @type {HTMLElement} */ (element).isContentEditable || !!Reflect.get(element, 'editContext');
}

/** The field itself, or the only one in a wrapper. @param {Element} element @returns {HTMLElement} */
function editableIn(element) {
  const inside = descendants(element, `:is(${TEXT_FIELDS}, [contenteditable], [role=textbox]):not([aria-hidden=true])`);
  const fields = takesText(element) ? [element] : inside.filter(takesText);
  if (fields.length === 1) return /** @type {HTMLElement} */ (fields[0]);
  if (element.matches('[contenteditable=false], [role=textbox]')) throw new Blocked('readOnly');
  if (element instanceof HTMLSelectElement) throw unfit('it is a drop-down list, so use `I select "…" from …`');
  throw unfit(`it is not a text field but ${markupOf(element)}`);
}

/** @param {HTMLElement} field @param {string} verb @param {string} text @returns {Means} */
function write(field, verb, text) {
  notePassword(field);
  if (isDisabled(field)) throw new Blocked('disabled');
  const editor = !field.matches(TEXT_FIELDS);
  let host = field;
  while (editor && host.parentElement?.isContentEditable) host = host.parentElement;
  const hadFocus = hasFocus(host);
  // Some fields are read-only until focused, to keep autofill out.
  requireReachable(host);
  if (field.matches('[readonly], [aria-readonly=true]')) throw new Blocked('readOnly');
  if (verb === 'fill' && field instanceof HTMLInputElement) {
    requireAcceptable(field, text);
    // By the browser's own setter, since React has one on the element.
    if (field.type in PICKERS) return bySetting(field, () => Reflect.set(HTMLInputElement.prototype, 'value', text, field));
  }
  if (codeEditorOf(field)) {
    inlet = field;
    guardInlet();
    return { by: 'code', hadFocus };
  }
  const selectAll = () => {
    if (editor) getSelection()?.selectAllChildren(field);
    else /** @type {HTMLInputElement} */ (field).select();
  };
  if (verb === 'fill') selectAll();
  else if (!hadFocus && !(/** @type {HTMLInputElement} */ (field).type in PICKERS)) {
    selectAll();
    getSelection()?.collapseToEnd();
  }
  guard({
    device: 'keyboard',
    targets: () => [host],
    // The app may have moved the caret since, in answer to the focus.
    beforeInput: verb === 'fill' ? () => (editor && !getSelection()?.isCollapsed) || selectAll() : undefined,
    silent: !text || !!Reflect.get(host, 'editContext'),
  });
  return { by: 'keyboard', editor: editor && encloses(field, focusedElement()) };
}

/** A field that would drop some of the text is an error, not a fill. @param {HTMLInputElement} field @param {string} text */
function requireAcceptable(field, text) {
  if (!(field.type in PICKERS) && field.type !== 'number') return;
  const trial = /** @type {HTMLInputElement} */ (field.cloneNode());
  trial.value = text;
  if (trial.value.toLowerCase() !== text.toLowerCase()) {
    throw unfit(`a ${field.type} field takes a value such as ${PICKERS[field.type] ?? '42'}`);
  }
}

/** The field of the code editor that was last prepared. @type {Element | undefined} */
let inlet;

function guardInlet() {
  guard({ device: 'keyboard', targets: () => (inlet ? [inlet] : []), silent: true });
}

/** Whether the code editor took it. The real clipboard is left alone, since other contexts share it. @param {string} text */
export function paste(text) {
  // A dialog that has just opened may have given the focus to something else since.
  if (!inlet || !hasFocus(inlet)) throw new Blocked('unfocused', undefined, true);
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  // Firefox drops the data of an event that a script makes.
  Object.defineProperty(event, 'clipboardData', { value: clipboardData });
  const taken = !inlet.dispatchEvent(event);
  if (!taken) guardInlet();
  return taken;
}

export function apply() {
  if (!prepared?.element.isConnected) throw new Blocked('detached', undefined, true);
  return prepared.change();
}
