// The page editor: fields for each block, beside a live preview.
import * as api from '../api.js';
import { clone, find, onSubmit } from '../dom.js';

const TAGS = { heading: 'h2', text: 'p', quote: 'blockquote' };

/**
 * Unsaved edits by page id, so that following a link does not lose them.
 * @type {Map<string, api.Content>}
 */
const drafts = new Map();
addEventListener('beforeunload', (event) => {
  if (drafts.size > 0) event.preventDefault();
});

/** @param {string} id */
export async function pageView(id) {
  const page = await api.getPage(id);
  const project = await api.getProject(page.project_id);
  const draft = drafts.get(id) ?? { title: page.title, blocks: page.blocks };

  const view = clone('page');
  const form = find(view, 'form');
  const title = find(form, 'input', '[name=title]');
  const blocks = find(form, 'div', '.blocks');
  const add = find(form, 'button', '[name=add]');
  const save = find(view, 'button', '[name=save]');
  const status = find(view, 'p', '[role=status]');

  function showDraft() {
    find(view, 'div', '.prose').replaceChildren(...draft.blocks.filter(({ text }) => text.trim()).map(preview));
    save.disabled = !drafts.has(id);
    status.textContent = drafts.has(id) ? 'Unsaved changes' : '';
  }

  function edited() {
    drafts.set(id, draft);
    showDraft();
  }

  function showBlocks() {
    const remove = (/** @type {number} */ index) => {
      draft.blocks.splice(index, 1);
      showBlocks();
      edited();
      add.focus();
    };
    blocks.replaceChildren(...draft.blocks.map((block, index) => blockFields(block, index, remove)));
  }

  title.oninput = () => (draft.title = title.value);
  form.oninput = edited;
  add.onclick = () => {
    draft.blocks.push({ type: 'text', text: '' });
    showBlocks();
    edited();
    find(find(blocks, 'fieldset', ':last-child'), 'textarea').focus();
  };
  onSubmit(form, async () => {
    const sent = JSON.stringify(draft);
    const saved = await api.savePage(id, draft);
    find(view, 'h1').textContent = saved.title;
    if (view.isConnected) document.title = `${saved.title} · Studio`;
    // Whatever was typed while the request was under way is still unsaved.
    if (JSON.stringify(draft) !== sent) return;
    drafts.delete(id);
    // The button is about to be disabled, which would drop the focus.
    if (document.activeElement === save) status.focus();
    save.disabled = true;
    status.textContent = 'Saved';
  });

  Object.assign(find(view, 'a', '.project'), { href: `/projects/${project.id}`, textContent: project.title });
  find(view, 'h1').textContent = page.title;
  title.value = draft.title;
  showBlocks();
  showDraft();
  return view;
}

/** @type {(block: api.Block, index: number, remove: (index: number) => void) => HTMLElement} */
function blockFields(block, index, remove) {
  const group = find(clone('block'), 'fieldset');
  const type = find(group, 'select');
  const text = find(group, 'textarea');
  find(group, 'legend').textContent = `Block ${index + 1}`;
  type.value = block.type;
  text.value = block.text;
  group.oninput = () => Object.assign(block, { type: type.value, text: text.value });
  find(group, 'button').onclick = () => remove(index);
  return group;
}

/** @param {api.Block} block */
function preview({ type, text }) {
  return Object.assign(document.createElement(TAGS[type]), { textContent: text });
}
