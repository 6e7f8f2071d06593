// A right click. The browser's own menu would take the input that follows, and WebKit's driver adds a left click.

let isRightClick = false;

export function followRightClicks() {
  addEventListener('contextmenu', (event) => (isRightClick = event.isTrusted), true);
  for (const type of ['mousedown', 'keydown']) addEventListener(type, () => (isRightClick = false), true);
  addEventListener('click', swallow, true);
  // Added late, to come after the app's own.
  addEventListener('contextmenu', () => addEventListener('contextmenu', (event) => event.preventDefault(), { once: true }), true);
}

/** @param {Event} event */
function swallow(event) {
  if (!isRightClick || !event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
