// Reads the run out of the document. Evidence is parsed only when it is looked at.

/** @import { Attempt, Evidence, Run, Scenario, Status } from './shapes.d.ts' */

/**
 * @param {string} id
 * @returns {any} What the element holds, or `null` if there is none.
 */
export function stored(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? 'null');
}

/** @type {Run} */
export const run = stored('run');

/** @type {Scenario[]} */
export const scenarios = stored('scenarios');

/** @type {Status[]} In the order in which they need attention. */
export const STATUSES = ['failed', 'flaky', 'cancelled', 'not run', 'passed', 'skipped'];

/**
 * @param {Scenario} scenario
 * @param {Attempt} attempt
 * @returns {Evidence | null}
 */
export function evidenceOf(scenario, attempt) {
  return stored(`evidence-${scenario.id}-${attempt.number}`);
}

/** @param {Scenario} scenario */
export function timeOf(scenario) {
  return scenario.attempts.reduce((sum, attempt) => sum + attempt.elapsed, 0);
}
