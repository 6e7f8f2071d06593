// Which scenarios the filters leave, and in what order.

import { run, scenarios, STATUSES } from './data.js';

/** @import { Group, Scenario } from './shapes.d.ts' */
/** @import { Place } from './place.js' */

/** @type {Map<number, Group>} By the scenario's id. */
export const groupOf = new Map(run.groups.flatMap((group) => group.scenarios.map((id) => [id, group])));

const ranks = new Map(run.groups.map((group, index) => [group, index]));

/** @param {Scenario} scenario */
function rank(scenario) {
  const group = groupOf.get(scenario.id);
  return (group && ranks.get(group)) ?? ranks.size + STATUSES.indexOf(scenario.status);
}

const ordered = scenarios.toSorted((one, other) => rank(one) - rank(other));

/** @type {Map<Scenario, string>} */
const haystacks = new Map();

/** @param {string} text */
function folded(text) {
  return text.normalize('NFKC').toLowerCase();
}

/** @param {Scenario} scenario */
function haystack(scenario) {
  let text = haystacks.get(scenario);
  if (text === undefined) {
    const { name, location, suite, tags, note, steps } = scenario;
    const cause = groupOf.get(scenario.id)?.cause;
    const texts = [name, location, suite, ...tags, note, cause?.suspect, cause?.reason];
    text = folded([...texts, ...steps.map((step) => run.steps[step])].join('\n'));
    haystacks.set(scenario, text);
  }
  return text;
}

/**
 * Failures first, by cause. Each word, or "quoted phrase", must be found; one after `-` must not.
 *
 * @param {Place} filters
 */
export function matching({ q = '', status, suite, tag, cause }) {
  const terms = [...folded(q).matchAll(/(-?)(?:["“]([^"”]+)["”]?|(\S+))/g)];
  const group = run.groups[Number(cause) - 1];
  return ordered.filter(
    (scenario) =>
      (!status || scenario.status === status) &&
      (!suite || scenario.suite === suite) &&
      (!tag || scenario.tags.includes(tag)) &&
      (!group || groupOf.get(scenario.id) === group) &&
      terms.every(([, not, phrase, word]) => haystack(scenario).includes(phrase ?? word) !== Boolean(not)),
  );
}
