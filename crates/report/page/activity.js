// What went on during each step: requests, the console, model turns and service logs.

import { h } from './dom.js';
import { textBox } from './parts.js';
import { duration } from './words.js';

/** @import { Attempt, Evidence, Request, Tone } from './shapes.d.ts' */
/** @import { Child } from './dom.js' */

/**
 * @typedef {object} Happening
 * @property {Lane} lane
 * @property {number} step
 * @property {number} [at] A log line is known only by its step.
 * @property {number} [elapsed]
 * @property {Tone} tone
 * @property {string} label
 * @property {() => Child[]} content
 */
/** @typedef {keyof typeof LANES} Lane */

/** With the noun that counts each. */
export const LANES = { Requests: 'request', Console: 'console message', Model: 'model turn', Logs: 'log line' };

/**
 * The last step that had begun by then.
 *
 * @param {Attempt} attempt
 * @param {number} time
 */
export function stepAt(attempt, time) {
  return attempt.steps.findLast(([, began]) => began <= time)?.[0] ?? 0;
}

/**
 * In order of time, and then the logs.
 *
 * @param {Attempt} attempt
 * @param {Evidence} evidence
 * @returns {Happening[]}
 */
export function happenings(attempt, evidence) {
  /** @type {(lane: Lane, at: number, tone: Tone, label: string, content: () => Child[]) => Happening & { at: number }} */
  const timed = (lane, at, tone, label, content) => ({ lane, at, step: stepAt(attempt, at), tone, label, content });
  const requests = evidence.requests.map((request) => ({
    ...timed('Requests', request.at, request.failed ? 'bad' : 'plain', request.method, () => requestLine(request)),
    elapsed: request.elapsed,
  }));
  const complaints = evidence.console.map(({ at, level, text, source }) =>
    timed(
      'Console',
      at,
      level === 'Warning' ? 'unsure' : 'bad',
      level === 'Error' ? 'console' : level.toLowerCase(),
      () => [textBox(text, 'bare'), source && textBox(source, 'bare faint')],
    ),
  );
  const turns = evidence.modelCalls.map(({ at, summary, failed }) =>
    timed('Model', at, failed ? 'bad' : 'plain', 'model', () => [summary]),
  );
  return [...[...requests, ...complaints, ...turns].sort((one, other) => one.at - other.at), ...logLines(evidence)];
}

/** @param {Request} request */
function requestLine({ url, status, error, code, body, sender, isStubbed }) {
  const answer = [status, code, error].filter(Boolean).join(' ') || 'no answer';
  const notes = [sender === 'Step' && 'API step', sender === 'Navigation' && 'page load', isStubbed && 'stub'];
  return [
    `${url} `,
    h('b', {}, answer),
    ...notes.flatMap((note) => (note ? [' ', h('span', 'tag', note)] : [])),
    body && textBox(body, 'bare faint'),
  ];
}

/**
 * Those that a clue cites stand out.
 *
 * @param {Evidence} evidence
 * @returns {Happening[]}
 */
function logLines({ logs, cause }) {
  return logs.flatMap(({ service, lines }) =>
    lines.map(({ number, step, text }, index) => {
      const isCited = cause?.clues.some((clue) => clue.includes(`services/${service}.log:${number}:`));
      const missing = index > 0 ? number - lines[index - 1].number - 1 : 0;
      const gap = missing > 0 && `… ${missing} more in services/${service}.log`;
      const content = () => [gap && h('div', 'faint', gap), h('span', 'faint', `${service}:${number} `), text];
      return { lane: 'Logs', step, tone: isCited ? 'bad' : 'plain', label: 'log', content };
    }),
  );
}

/** @param {Happening} happening */
export function happeningRow({ tone, label, content, elapsed }) {
  const time = h('span', 'time faint', elapsed !== undefined && duration(elapsed));
  return h('li', tone, h('span', 'label', label), ' ', h('div', 'text', content()), time);
}
