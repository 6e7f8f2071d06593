// From whatever a step throws to what Greenroom shows.

import { fileURLToPath } from 'node:url';
import { inspect, stripVTControlCharacters } from 'node:util';

/** The only ones whose lines of a stack trace are worth showing. @type {Set<string>} */
export const ownFiles = new Set();

/** A failure that Greenroom has already put into words. */
export class Refusal extends Error {
  /** @type {string[]} */
  notes = [];
  /** @type {Failure['suspect']} */
  suspect;
}

/** @param {unknown} thrown @returns {Failure} */
export function failureOf(thrown) {
  if (!(thrown instanceof Error)) return { message: `the step threw ${inspect(thrown)}`, notes: [], frames: [] };
  const text = stripVTControlCharacters(String(thrown.message)).trim();
  const [message, ...rest] = (thrown.name === 'Error' && text ? text : `${thrown.name}: ${text}`).split('\n');
  const cause = thrown.cause instanceof Error ? `caused by: ${thrown.cause.message}` : '';
  const { notes = [], suspect } = thrown instanceof Refusal ? thrown : {};
  return { message, notes: [rest.join('\n').trim(), cause, ...notes].filter(Boolean), frames: framesOf(thrown), suspect };
}

/** The innermost first. @param {Error} error @returns {Frame[]} */
export function framesOf(error) {
  // A syntax error starts with its place, and has no column there.
  const places = String(error.stack).matchAll(/^(?:\s+at (?:async )?(?:[^/\n]*? \()?)?((?:file:\/\/)?\/.*?):(\d+)(?::(\d+))?\)?$/gm);
  return [...places]
    .map(([, file, line, column]) => ({ path: file.startsWith('file:') ? fileURLToPath(file) : file, line: Number(line), column: Number(column ?? 1) }))
    .filter(({ path }) => ownFiles.has(path));
}
