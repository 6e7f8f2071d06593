// A modal dialog that asks for a title.
import { clone, find, onSubmit } from '../dom.js';

/**
 * Stays open, showing why, while `save` is refused.
 * @param {{ heading: string, action: string, title?: string }} labels
 * @param {(title: string) => Promise<void>} save
 */
export function askForTitle({ heading, action, title = '' }, save) {
  const dialog = find(clone('title-dialog'), 'dialog');
  const input = find(dialog, 'input');
  input.value = title;
  find(dialog, 'h2').textContent = heading;
  find(dialog, 'button', '.primary').textContent = action;
  find(dialog, 'button', '[name=cancel]').onclick = () => dialog.close();
  onSubmit(find(dialog, 'form'), async () => {
    await save(input.value);
    dialog.close();
  });
  dialog.onclose = () => dialog.remove();
  find(document, 'main').append(dialog);
  dialog.showModal();
  input.select();
}
