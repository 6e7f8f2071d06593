// What the page has heard of a drag that the display's pointer carries, so that each move can wait for the last.

/** A move is also known by its place on the screen. */
const SIGNS = { dragover: '', dragstart: 'start', dragenter: 'enter', drop: 'end', dragleave: 'end', dragend: 'end' };

/** @type {Map<string, Event>} */
const signs = new Map();
let isReleaseOwed = false;

export const forgetSigns = () => signs.clear();

/** Forgets them all once the answer is yes. @param {string} sign */
export function hasHeard(sign) {
  const event = signs.get(sign);
  if (!event || (sign === 'start' && event.defaultPrevented)) return false;
  forgetSigns();
  isReleaseOwed ||= sign === 'start';
  return true;
}

/** @param {MouseEvent} event @param {string} sign */
function noteSign(event, sign) {
  if (event.isTrusted) signs.set(sign, event).set(`${event.screenX},${event.screenY}`, event);
}

/** WebDriver's button comes up after the drop, and no app hears of the mouse then. @param {Event} event */
function hush(event) {
  if (event.type === 'pointerdown') isReleaseOwed = false;
  else if (isReleaseOwed && event.isTrusted) event.stopImmediatePropagation();
}

export function followSigns() {
  for (const [type, sign] of Object.entries(SIGNS)) addEventListener(type, (event) => noteSign(/** @type {MouseEvent} */ (event), sign), true);
  for (const type of ['pointerdown', 'pointerup', 'mouseup']) addEventListener(type, hush, true);
}
