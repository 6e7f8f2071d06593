// HTML drag and drop where no system carries it on. The browser's drag is cancelled, and the events that it would have
// sent follow WebDriver's mouse from here.

import { forgetSigns } from './signs.js';

const MOUSE = ['pointermove', 'mousemove', 'pointerup', 'mouseup', 'click'];

let isStandingIn = false;
/** @type {{ source: EventTarget, data: DataTransfer, over?: EventTarget, accepts?: boolean, hasEnded?: boolean } | undefined} */
let drag;

/** Says whether the app cancelled it. @param {EventTarget | undefined} target @param {string} type @param {MouseEvent} mouse @param {EventTarget} [relatedTarget] */
function send(target, type, { clientX, clientY, screenX, screenY, buttons }, relatedTarget) {
  const event = { clientX, clientY, screenX, screenY, buttons, relatedTarget, dataTransfer: drag?.data, bubbles: true, cancelable: true, composed: true };
  return target?.dispatchEvent(new DragEvent(type, event)) === false;
}

/** @param {DragEvent} event */
function begin(event) {
  if (!event.isTrusted || !isStandingIn) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  drag = { source: event.composedPath()[0], data: new DataTransfer() };
  for (const type of event.dataTransfer?.types ?? []) drag.data.setData(type, event.dataTransfer?.getData(type) ?? '');
  if (send(drag.source, 'dragstart', event)) drag = undefined;
}

/** @param {MouseEvent} mouse */
function follow(mouse) {
  if (!drag || !mouse.isTrusted || (drag.hasEnded && mouse.type.endsWith('move'))) return;
  // The app hears nothing of the mouse during a drag, nor of a click at its end.
  mouse.stopImmediatePropagation();
  if (!mouse.type.startsWith('pointer')) mouse.preventDefault();
  const [under] = mouse.composedPath();
  if (mouse.type === 'mousemove') {
    send(drag.source, 'drag', mouse);
    if (under !== drag.over) {
      send(under, 'dragenter', mouse, drag.over);
      send(drag.over, 'dragleave', mouse, under);
    }
    drag.over = under;
    drag.accepts = send(under, 'dragover', mouse);
  } else if (mouse.type === 'mouseup') {
    send(drag.over, drag.accepts ? 'drop' : 'dragleave', mouse);
    // A transfer that a script has made keeps no effect by itself.
    Object.defineProperty(drag.data, 'dropEffect', { value: drag.accepts ? 'move' : 'none' });
    send(drag.source, 'dragend', mouse);
    drag.hasEnded = true;
    // WebKit goes on to select text when its drag is cancelled, and the next press would drag that.
    getSelection()?.empty();
  }
}

/** @param {boolean} stands */
export function standInForDrags(stands) {
  isStandingIn = stands;
  forgetSigns();
}

export function followDrags() {
  addEventListener('dragstart', begin, true);
  for (const type of MOUSE) addEventListener(type, (event) => follow(/** @type {MouseEvent} */ (event)), true);
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => drag?.hasEnded && (drag = undefined), true);
}
