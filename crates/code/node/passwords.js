// An expression, for the page: what its password fields hold, and whether one of them has the focus.

(() => {
  /** @param {Document | ShadowRoot | null | undefined} root @returns {Element[]} */
  const all = (root) =>
    [...(root?.querySelectorAll('*') ?? [])].flatMap((element) => [
      element,
      ...all(element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument),
    ]);
  const fields = /** @type {HTMLInputElement[]} */ (all(document).filter((element) => element.matches('input[type=password]')));
  return { values: fields.map((field) => field.value), hasFocus: fields.some((field) => field.matches(':focus')) };
})();
