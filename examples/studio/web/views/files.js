// A project's files: the list, uploading to it, and exporting the project into it.
import * as api from '../api.js';
import { attempt, clone, element, find, onFile } from '../dom.js';

/**
 * Returns the function that reads the list again.
 * @type {(section: HTMLElement, project: api.Project) => () => Promise<void>}
 */
export function fileList(section, project) {
  const list = find(section, 'ul');
  const status = find(section, 'p', '[role=status]');

  async function refresh() {
    list.replaceChildren(...(await api.getProject(project.id)).files.map(item));
  }

  async function download() {
    let job = await api.startExport(project.id);
    while (!job.file_id) {
      if (job.error) throw new api.ApiError({ code: 'export_failed', message: `The export failed: ${job.error}` });
      await new Promise((resolve) => setTimeout(resolve, 200));
      job = await api.getExport(job.id);
    }
    await refresh();
    find(list, 'a', `[href="${api.fileUrl(job.file_id)}"]`).click();
  }

  list.append(...project.files.map(item));
  onFile(find(section, 'input'), section, (file) => api.uploadFile(project.id, file).then(refresh));
  find(section, 'button').onclick = attempt(section, async () => {
    status.textContent = 'Exporting…';
    await download().finally(() => (status.textContent = ''));
  });
  return attempt(section, refresh);
}

/** @param {api.File} file */
function item({ id, name, media_type }) {
  const row = find(clone('file'), 'li');
  const src = api.fileUrl(id);
  Object.assign(find(row, 'a'), { href: src, download: name, textContent: name });
  if (media_type.startsWith('image/')) find(row, 'span').replaceChildren(element('img', { src, alt: '' }));
  return row;
}
