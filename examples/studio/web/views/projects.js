// The list of projects, with its search and filters.
import * as api from '../api.js';
import { attempt, clone, find, values } from '../dom.js';
import { navigate } from '../navigation.js';
import { count, tile } from './tile.js';
import { askForTitle } from './title-dialog.js';

export async function projectsView() {
  const view = clone('projects');
  const filters = find(view, 'form');
  let latest = 0;

  async function refresh() {
    const turn = ++latest;
    const projects = await api.listProjects(values(filters));
    // Answers can arrive out of order while the user types.
    if (turn !== latest) return;
    const tiles = projects.map(({ id, title, archived, pages }) =>
      tile({ href: `/projects/${id}`, title, archived, detail: count(pages, 'page') }),
    );
    find(view, 'ul').replaceChildren(...tiles);
    find(view, 'p', '[role=status]').textContent = count(projects, 'project');
  }

  filters.oninput = attempt(view, refresh);
  filters.onsubmit = (event) => event.preventDefault();
  find(view, 'button', '[name=create]').onclick = () =>
    askForTitle({ heading: 'New project', action: 'Create' }, async (title) => {
      const project = await api.createProject(title);
      navigate(`/projects/${project.id}`);
    });

  await refresh();
  return view;
}
