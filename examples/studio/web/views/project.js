// One project: its pages, files and assistant, and renaming and archiving it.
import * as api from '../api.js';
import { attempt, clone, find } from '../dom.js';
import { navigate } from '../navigation.js';
import { assistantChat } from './assistant.js';
import { fileList } from './files.js';
import { count, tile } from './tile.js';
import { askForTitle } from './title-dialog.js';

/** @param {string} id */
export async function projectView(id) {
  let project = await api.getProject(id);
  const runs = await api.listRuns(id);
  const view = clone('project');
  const archive = find(view, 'button', '[name=archive]');

  function showHeading() {
    find(view, 'h1').textContent = project.title;
    find(view, 'span', '.badge').hidden = !project.archived;
    archive.textContent = project.archived ? 'Restore' : 'Archive';
  }

  /** @param {{ title?: string, archived?: boolean }} changes */
  async function update(changes) {
    project = await api.updateProject(id, changes);
    showHeading();
    if (view.isConnected) document.title = `${project.title} · Studio`;
  }

  archive.onclick = attempt(view, () => update({ archived: !project.archived }));
  find(view, 'button', '[name=rename]').onclick = () =>
    askForTitle({ heading: 'Rename project', action: 'Save', title: project.title }, (title) => update({ title }));
  find(view, 'button', '[name=create]').onclick = () =>
    askForTitle({ heading: 'New page', action: 'Create' }, async (title) => {
      const page = await api.createPage(id, title);
      navigate(`/pages/${page.id}`);
    });

  showHeading();
  const madeFile = fileList(find(view, 'section', '.files'), project);
  assistantChat(find(view, 'section', '.assistant'), { projectId: id, runs, madeFile });
  const tiles = project.pages.map((page) =>
    tile({ href: `/pages/${page.id}`, title: page.title, detail: count(page.blocks, 'block') }),
  );
  find(view, 'ul').replaceChildren(...tiles);
  find(view, 'p', '[role=status]').textContent = count(project.pages, 'page');
  return view;
}
