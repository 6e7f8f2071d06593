// A project's files: the list, and uploading to it.
import * as api from '../api.js';
import { clone, element, find, onFile } from '../dom.js';

/** @type {(section: HTMLElement, project: api.Project) => (file: api.File) => HTMLAnchorElement} */
export function fileList(section, project) {
  /** @param {api.File} file */
  function add({ id, name, media_type }) {
    const item = find(clone('file'), 'li');
    const link = Object.assign(find(item, 'a'), { href: api.fileUrl(id), download: name, textContent: name });
    if (media_type.startsWith('image/')) find(item, 'span').replaceChildren(element('img', { src: link.href, alt: '' }));
    find(section, 'ul').append(item);
    return link;
  }

  project.files.forEach(add);
  onFile(find(section, 'input'), section, async (file) => add(await api.uploadFile(project.id, file)));
  return add;
}
