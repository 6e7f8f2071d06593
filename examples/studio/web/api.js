// The one place that talks to the server.

/** @typedef {{ email: string, name: string }} User */
/** @typedef {{ type: 'heading' | 'text' | 'quote', text: string }} Block */
/** @typedef {{ title: string, blocks: Block[] }} Content */
/** @typedef {Content & { id: string, project_id: string }} Page */
/** @typedef {{ id: string, title: string, archived: boolean, pages: Page[] }} Project */

export class ApiError extends Error {
  /** @param {{ code: string, message: string }} body */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @type {(method: string, path: string, body?: object) => Promise<any>} */
async function send(method, path, body) {
  const headers = new Headers();
  if (body) headers.set('Content-Type', 'application/json');
  if (method !== 'GET') headers.set('X-CSRF-Token', /(?:^|; )csrf_token=(\w+)/.exec(document.cookie)?.[1] ?? '');
  const response = await fetch(`/api${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError({ code: 'unreachable', message: 'Studio cannot be reached. Try again.' });
  });
  const text = await response.text();
  if (!response.ok) throw new ApiError(JSON.parse(text));
  return text ? JSON.parse(text) : undefined;
}

/** @type {() => Promise<User>} */
export const me = () => send('GET', '/auth/me');
/** @type {(credentials: Record<string, string>) => Promise<User>} */
export const signIn = (credentials) => send('POST', '/auth/login', credentials);
/** @type {() => Promise<void>} */
export const signOut = () => send('POST', '/auth/logout');

/** @type {(filter: Record<string, string>) => Promise<Project[]>} */
export const listProjects = (filter) => send('GET', `/projects?${new URLSearchParams(filter)}`);
/** @type {(title: string) => Promise<Project>} */
export const createProject = (title) => send('POST', '/projects', { title });
/** @type {(id: string) => Promise<Project>} */
export const getProject = (id) => send('GET', `/projects/${id}`);
/** @type {(id: string, changes: { title?: string, archived?: boolean }) => Promise<Project>} */
export const updateProject = (id, changes) => send('PATCH', `/projects/${id}`, changes);

/** @type {(projectId: string, title: string) => Promise<Page>} */
export const createPage = (projectId, title) => send('POST', `/projects/${projectId}/pages`, { title });
/** @type {(id: string) => Promise<Page>} */
export const getPage = (id) => send('GET', `/pages/${id}`);
/** @type {(id: string, content: Content) => Promise<Page>} */
export const savePage = (id, content) => send('PUT', `/pages/${id}`, content);
