// A step's `api`. Greenroom sends each request, as it does an API step's.

import { send } from './channel.mjs';
import { Refusal } from './failure.mjs';

/** @import { Api, ApiOptions } from '../../../npm/greenroom/index.js' */

const OPTIONS = ['expecting', 'headers', 'fields', 'files'];

/** @type {Map<number, (reply: Answer['reply']) => void>} */
const waiting = new Map();
let lastId = 0;

/** @param {Answer} answer */
export function answered({ id, reply }) {
  waiting.get(id)?.(reply);
  waiting.delete(id);
}

export const isCalling = () => waiting.size > 0;

/** A step that was given up goes no further than the call that it is waiting for. */
export const forgetCalls = () => waiting.clear();

/** @param {string | null} method Without it, `target` is an operation. @param {string} target @param {unknown} json @param {ApiOptions} options */
async function request(method, target, json, options = {}) {
  // Made now, while the step is on the stack.
  const refusal = new Refusal();
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new TypeError(`api has no option \`${unknown}\`; it has ${OPTIONS.join(', ')}`);
  const pairs = (/** @type {object} */ fields = {}) =>
    Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  const { expecting, headers, fields, files } = options;
  if (expecting !== undefined && !/^[1-5]\d\d$/.test(String(expecting))) throw new TypeError('`expecting` is one HTTP status, such as 404');

  const id = ++lastId;
  const body = { json: JSON.stringify(json), fields: pairs(fields), files: pairs(files) };
  send({ api: { id, method, target: String(target), expecting: Number(expecting), headers: pairs(headers), ...body } });
  /** @type {Answer['reply']} */
  const reply = await new Promise((resolve) => waiting.set(id, resolve));
  if ('Ok' in reply) return reply.Ok;
  const { message, notes, suspect } = reply.Err;
  throw Object.assign(refusal, { message, notes, suspect });
}

/** @type {Api} */
export const api = {
  get: (path, options) => request('GET', path, undefined, options),
  head: (path, options) => request('HEAD', path, undefined, options),
  delete: (path, options) => request('DELETE', path, undefined, options),
  post: (path, json, options) => request('POST', path, json, options),
  put: (path, json, options) => request('PUT', path, json, options),
  patch: (path, json, options) => request('PATCH', path, json, options),
  call: (operation, json, options) => request(null, operation, json, options),
};
