// The list of blocks: each one's fields, and adding, copying, moving and removing them.
import { clone, find } from '../dom.js';

/** @typedef {import('../api.js').Block} Block */

/**
 * Edits `blocks` in place, and returns the function that adds one.
 * @param {HTMLElement} list
 * @param {{ blocks: Block[], files: import('../api.js').File[], edited: () => void }} page
 */
export function editBlocks(list, { blocks, files, edited }) {
  /** @type {number | undefined} */
  let dragged;

  function show() {
    list.replaceChildren(...blocks.map(card));
  }

  /** Drawing the list again drops the focus, so it is put on a control of the block at `index`. */
  function changed(/** @type {number} */ index, control = 'text') {
    show();
    edited();
    /** @type {HTMLElement | null | undefined} */
    const target = list.children[index]?.querySelector(`[name=${control}]`);
    (target ?? list).focus();
  }

  /** @type {(from: number, to: number, control?: string) => void} */
  function move(from, to, control) {
    if (!(to in blocks) || from === to) return;
    blocks.splice(to, 0, ...blocks.splice(from, 1));
    changed(to, control);
  }

  /** @type {(block: Block, index: number) => HTMLElement} */
  function card(block, index) {
    const group = find(clone('block'), 'fieldset');
    const button = (/** @type {string} */ name) => find(group, 'button', `[name=${name}]`);
    const handle = find(group, 'legend');
    handle.textContent = `Block ${index + 1}`;
    group.append(fields(block, files));

    // Not `disabled`, which would take the focus from a block that has just been moved to an end.
    button('up').ariaDisabled = String(index === 0);
    button('down').ariaDisabled = String(index === blocks.length - 1);
    button('up').onclick = () => move(index, index - 1, 'up');
    button('down').onclick = () => move(index, index + 1, 'down');
    button('duplicate').onclick = () => {
      blocks.splice(index + 1, 0, { ...block });
      changed(index + 1);
    };
    button('remove').onclick = () => {
      blocks.splice(index, 1);
      changed(Math.min(index, blocks.length - 1));
    };

    handle.ondragstart = (event) => {
      dragged = index;
      event.dataTransfer?.setData('application/x-studio-block', String(index));
      event.dataTransfer?.setDragImage(group, 24, 24);
    };
    handle.ondragend = () => (dragged = undefined);
    group.ondragover = (event) => dragged === undefined || event.preventDefault();
    group.ondrop = (event) => {
      if (dragged === undefined) return;
      event.preventDefault();
      move(dragged, index);
      dragged = undefined;
    };
    return group;
  }

  show();
  return (/** @type {Block} */ block) => changed(blocks.push(block) - 1);
}

/**
 * Each field is named after the property that it edits.
 * @type {(block: Block, files: import('../api.js').File[]) => HTMLElement}
 */
function fields(block, files) {
  const view = clone(block.type === 'image' ? 'image-fields' : 'text-fields');
  const pictures = files.filter((file) => file.media_type.startsWith('image/'));
  view.querySelector('[name=file_id]')?.append(...pictures.map(({ id, name }) => new Option(name, id)));
  for (const field of [...view.querySelectorAll('select'), find(view, 'textarea')]) {
    field.value = block[/** @type {keyof Block} */ (field.name)] ?? field.value;
    field.oninput = () => Object.assign(block, { [field.name]: field.value });
  }
  return view;
}
