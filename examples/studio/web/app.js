// Shows the view that belongs to the address.
import * as api from './api.js';
import { attempt, clone, find } from './dom.js';
import { followLink, navigate } from './navigation.js';
import { loginView } from './views/login.js';
import { pageView } from './views/page.js';
import { projectView } from './views/project.js';
import { projectsView } from './views/projects.js';

/** @type {[RegExp, (id: string) => Promise<HTMLElement>][]} */
const routes = [
  [/^\/projects$/, projectsView],
  [/^\/projects\/([\w-]+)$/, projectView],
  [/^\/pages\/([\w-]+)$/, pageView],
];

const main = find(document, 'main');
const account = find(document, 'div', '#account');
let latest = 0;

async function render() {
  const path = location.pathname;
  if (path === '/') return navigate('/projects', { replace: true });
  const turn = ++latest;
  let user, view;
  try {
    user = path === '/login' ? undefined : await api.me();
    view = user ? await route(path) : loginView();
  } catch (error) {
    if (!(error instanceof api.ApiError)) throw error;
    if (error.code === 'signed_out' && turn === latest) {
      return navigate('/login', { replace: true, state: { next: path } });
    }
    view = problemView(error);
  }
  // The user may have gone elsewhere while this view was loading.
  if (turn === latest) show(view, user);
}

/** @param {string} path */
function route(path) {
  for (const [pattern, view] of routes) {
    const match = pattern.exec(path);
    if (match) return view(match[1]);
  }
  throw new api.ApiError({ code: 'not_found', message: 'There is nothing at this address.' });
}

/** @param {api.ApiError} error */
function problemView(error) {
  const view = clone('problem');
  find(view, 'h1').textContent = error.code === 'not_found' ? 'Not found' : 'Something went wrong';
  find(view, 'p').textContent = error.message;
  return view;
}

/** @type {(view: HTMLElement, user?: api.User) => void} */
function show(view, user) {
  account.hidden = !user;
  find(account, 'span').textContent = user?.name ?? '';
  main.replaceChildren(view);
  const heading = find(view, 'h1');
  document.title = `${heading.textContent} · Studio`;
  // Moving the focus tells keyboard and screen reader users that the view has changed.
  heading.tabIndex = -1;
  const field = /** @type {HTMLElement | null} */ (view.querySelector('[data-focus]'));
  (field ?? heading).focus();
}

find(account, 'button').onclick = attempt(main, async () => {
  await api.signOut().catch((error) => {
    if (error.code !== 'signed_out') throw error;
  });
  // A new document, so that nothing of this user's stays in memory.
  location.assign('/login');
});
addEventListener('click', followLink);
addEventListener('popstate', render);
render();
