// Turns the templates in index.html into live elements. Users' text goes in only as text.
import { ApiError } from './api.js';

/**
 * The element with this tag that also matches `filter`, such as `[name=save]`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {ParentNode} root
 * @param {Tag} tag
 */
export function find(root, tag, filter = '') {
  const found = root.querySelector(tag + filter);
  if (!found) throw new Error(`index.html has no ${tag}${filter}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (found);
}

/** @param {string} id */
export function clone(id) {
  const view = document.createElement('div');
  view.className = 'stack';
  view.append(find(document, 'template', `#${id}`).content.cloneNode(true));
  return view;
}

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {HTMLFormElement} form */
export function values(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/**
 * Makes an event listener that runs `action`, and shows an alert in `place` if the API refuses.
 * @param {Element} place
 * @param {() => Promise<unknown>} action
 */
export function attempt(place, action) {
  /** @param {Event} [event] */
  return async (event) => {
    event?.preventDefault();
    place.querySelector('[role=alert]')?.remove();
    try {
      await action();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const alert = element('p', { role: 'alert' }, error.message);
      place.querySelector('[role=alert]')?.remove();
      place.append(alert);
      alert.scrollIntoView({ block: 'nearest' });
    }
  };
}

/**
 * Runs `action` when the form is submitted, and ignores a second submit until it ends.
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} action
 */
export function onSubmit(form, action) {
  let busy = false;
  form.onsubmit = attempt(form, async () => {
    if (busy) return;
    busy = true;
    await action().finally(() => (busy = false));
  });
}

/** @type {(input: HTMLInputElement, place: Element, action: (file: File) => Promise<unknown>) => void} */
export function onFile(input, place, action) {
  input.onchange = attempt(place, async () => {
    const files = [...(input.files ?? [])];
    // Otherwise choosing the same file again would be no change.
    input.value = '';
    for (const file of files) await action(file);
  });
}
