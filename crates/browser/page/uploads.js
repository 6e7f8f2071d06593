// How an element takes files: as an input, through a chooser that it opens, or dropped on it.

import { locate, locateOne } from './locate.js';
import { CONTROLS } from './pointer.js';
import { controlOf, isDisabled } from './states.js';
import { closestOf, descendants, styleOf } from './tree.js';
import { HIDDEN, TRANSPARENT } from './visibility.js';
import { Blocked, handOver, unfit } from './wait.js';

const FILE_INPUT = 'input[type=file]';

/** @type {Event | undefined} */
let draggedOver;

/** A file input counts even when nothing of it is drawn. @param {Phrase} phrase */
function uploadTarget(phrase) {
  const { elements } = locate(phrase, HIDDEN);
  return elements.length === 1 && elements[0].matches(FILE_INPUT) ? elements[0] : locateOne(phrase, TRANSPARENT);
}

/** @param {Phrase} phrase @param {number} count @returns {Means} */
export function prepareUpload(phrase, count) {
  const control = controlOf(uploadTarget(phrase));
  const inputs = control.matches(FILE_INPUT) ? [control] : descendants(control, FILE_INPUT);
  if ([control, ...inputs].some(isDisabled)) throw new Blocked('disabled');
  if (inputs.length === 1) {
    if (count > 1 && !inputs[0].hasAttribute('multiple')) throw unfit('it takes only one file');
    handOver(inputs[0]);
    return { by: 'files' };
  }
  draggedOver = undefined;
  addEventListener('dragover', (event) => (draggedOver = event), { capture: true, once: true });
  // A chat box is a control too, but files are dropped on it.
  const button = !!closestOf(control, `:is(${CONTROLS}, [role=menuitem]):not(textarea)`);
  return { by: 'zone', button, clickable: button || styleOf(control).cursor === 'pointer' };
}

/** A page takes a drop by cancelling the drag's default. */
export function acceptsDrop() {
  return !!draggedOver?.defaultPrevented;
}
