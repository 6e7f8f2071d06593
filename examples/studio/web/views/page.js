// The page editor: fields for each block, beside a live preview.
import * as api from '../api.js';
import { clone, find, onFile, onSubmit } from '../dom.js';
import { editBlocks } from '../editor/blocks.js';
import { dictation } from '../editor/dictation.js';
import { showPreview } from '../editor/preview.js';

/**
 * Unsaved edits by page id, so that following a link does not lose them.
 * @type {Map<string, api.Edit>}
 */
const drafts = new Map();
addEventListener('beforeunload', (event) => {
  if (drafts.size > 0) event.preventDefault();
});

/** @param {string} id */
export async function pageView(id) {
  const page = await api.getPage(id);
  const project = await api.getProject(page.project_id);
  const draft = drafts.get(id) ?? { title: page.title, blocks: page.blocks, revision: page.revision };

  const view = clone('page');
  const form = find(view, 'form');
  const title = find(form, 'input', '[name=title]');
  const frame = find(view, 'iframe');
  const save = find(view, 'button', '[name=save]');
  const status = find(view, 'p', '[role=status]');

  function showDraft() {
    showPreview(frame, draft.blocks);
    save.disabled = !drafts.has(id);
    status.textContent = drafts.has(id) ? 'Unsaved changes' : page.saved_by && `Last saved by ${page.saved_by}`;
  }

  function edited() {
    drafts.set(id, draft);
    showDraft();
  }

  /** After the warning, the user's next save is taken to be on purpose. @param {api.ApiError} error */
  async function warn(error) {
    if (error.code === 'conflict') {
      draft.revision = (await api.getPage(id)).revision;
      error.message += ' Reload to see their version, or save again to replace it.';
    }
    return Promise.reject(error);
  }

  const add = editBlocks(find(form, 'div', '.blocks'), { blocks: draft.blocks, files: project.files, edited });
  find(form, 'button', '[name=add]').onclick = () => add({ type: 'text', text: '' });
  dictation(find(form, 'button', '[name=dictate]'), form, (text) => add({ type: 'text', text }));
  onFile(find(form, 'input', '[type=file]'), form, async (upload) => {
    const file = await api.uploadFile(project.id, upload);
    project.files.push(file);
    add({ type: 'image', text: file.name, file_id: file.id });
  });

  frame.onload = () => showPreview(frame, draft.blocks);
  title.oninput = () => (draft.title = title.value);
  form.oninput = ({ target }) => (target instanceof HTMLInputElement && target.files) || edited();
  onSubmit(form, async () => {
    const sent = JSON.stringify(draft);
    const saved = await api.savePage(id, draft).catch(warn);
    // Whatever was typed while the request was under way is still unsaved.
    const isCurrent = JSON.stringify(draft) === sent;
    draft.revision = saved.revision;
    find(view, 'h1').textContent = saved.title;
    if (view.isConnected) document.title = `${saved.title} · Studio`;
    if (!isCurrent) return;
    drafts.delete(id);
    // The button is about to be disabled, which would drop the focus.
    if (document.activeElement === save) status.focus();
    save.disabled = true;
    status.textContent = 'Saved';
  });

  Object.assign(find(view, 'a', '.project'), { href: `/projects/${project.id}`, textContent: project.title });
  find(view, 'h1').textContent = page.title;
  title.value = draft.title;
  showDraft();
  return view;
}
