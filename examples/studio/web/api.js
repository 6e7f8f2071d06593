// The one place that talks to the server.

/** @typedef {{ email: string, name: string }} User */
/** @typedef {'plain' | 'bold' | 'highlighted'} Style */
/** @typedef {{ type: 'heading' | 'text' | 'quote' | 'image', text: string, style?: Style, file_id?: string }} Block */
/** @typedef {{ title: string, blocks: Block[], revision: number }} Edit */
/** @typedef {Edit & { id: string, project_id: string, saved_by: string | null }} Page */
/** @typedef {{ id: string, name: string, media_type: string }} File */
/** @typedef {{ id: string, title: string, archived: boolean, pages: Page[], files: File[] }} Project */
/** @typedef {{ id: string, file_id: string | null, error: string | null }} Export */
/** @typedef {{ id: string, input: string, events: RunEvent[] }} Run */
/**
 * @typedef {{ type: 'running' | 'waiting_external' | 'completed' | 'stopped' | 'failed' }
 *   | { type: 'text', text: string }
 *   | { type: 'tool_call', call_id: string, tool: string }
 *   | { type: 'tool_result', call_id: string, result: Partial<Record<string, string>> }} RunEvent
 */

export class ApiError extends Error {
  /** @param {{ code: string, message: string }} body */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @type {(method: string, path: string, content?: object) => Promise<any>} */
async function send(method, path, content) {
  const headers = new Headers();
  const body = content instanceof FormData ? content : JSON.stringify(content);
  if (typeof body === 'string') headers.set('Content-Type', 'application/json');
  if (method !== 'GET') headers.set('X-CSRF-Token', /(?:^|; )csrf_token=(\w+)/.exec(document.cookie)?.[1] ?? '');
  const response = await fetch(`/api${path}`, { method, headers, body }).catch(() => {
    throw new ApiError({ code: 'unreachable', message: 'Studio cannot be reached. Try again.' });
  });
  const text = await response.text();
  if (!response.ok) throw new ApiError(JSON.parse(text));
  return text ? JSON.parse(text) : undefined;
}

/** @type {(path: string, file: Blob) => Promise<any>} */
function upload(path, file) {
  const form = new FormData();
  form.set('file', file);
  return send('POST', path, form);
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
/** @type {(id: string, edit: Edit) => Promise<Page>} */
export const savePage = (id, edit) => send('PUT', `/pages/${id}`, edit);

/** @type {(id: string) => string} */
export const fileUrl = (id) => `/api/files/${id}`;
/** @type {(projectId: string, file: Blob) => Promise<File>} */
export const uploadFile = (projectId, file) => upload(`/projects/${projectId}/files`, file);

/** @type {(projectId: string) => Promise<Export>} */
export const startExport = (projectId) => send('POST', `/projects/${projectId}/exports`);
/** @type {(id: string) => Promise<Export>} */
export const getExport = (id) => send('GET', `/exports/${id}`);

/** @type {(projectId: string) => Promise<Run[]>} */
export const listRuns = (projectId) => send('GET', `/projects/${projectId}/runs`);
/** @type {(projectId: string, input: string) => Promise<Run>} */
export const startRun = (projectId, input) => send('POST', `/projects/${projectId}/runs`, { input });
/** @type {(id: string) => Promise<void>} */
export const stopRun = (id) => send('POST', `/ai/runs/${id}/stop`);
/** @type {(id: string) => EventSource} */
export const runEvents = (id) => new EventSource(`/api/ai/runs/${id}/events`);
/** @type {(recording: Blob) => Promise<{ text: string }>} */
export const transcribe = (recording) => upload('/ai/transcriptions', recording);
