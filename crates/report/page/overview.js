// The first screen: problems, then failures by cause, then every other scenario.

import { run, scenarios, STATUSES, timeOf } from './data.js';
import { fill, h, paged } from './dom.js';
import { causeBlock, mark, problemBlock, section } from './parts.js';
import { amend, here, linkWithin } from './place.js';
import { groupOf, matching } from './search.js';
import { capitalised, counted, duration } from './words.js';

/** @import { Group, Scenario } from './shapes.d.ts' */
/** @import { Changes } from './place.js' */

/** Rows that are drawn to get back to a scenario. */
const MOST_AT_ONCE = 1000;

const NO_CAUSE = { suspect: null, reason: 'there is no evidence but their errors', clues: [] };

/** @param {number} [left] The scenario that the reader has come back from. */
export function overview(left) {
  const results = h('div', 'stack');
  const tally = h('p', { class: 'tally faint', role: 'status' });
  const chips = h('div', { class: 'chips', role: 'group', 'aria-label': 'Status' });

  /** @param {Changes} [changes] */
  function update(changes) {
    if (changes) amend(changes);
    const { status, ...others } = here();
    const ofAnyStatus = matching(others);
    const found = ofAnyStatus.filter((scenario) => !status || scenario.status === status);
    for (const chip of chips.querySelectorAll('button')) {
      const count = ofAnyStatus.filter((scenario) => !chip.value || scenario.status === chip.value).length;
      chip.ariaPressed = String(chip.value === (status ?? ''));
      fill(/** @type {Element} */ (chip.lastElementChild), count.toLocaleString('en'));
    }
    const isFiltered = Object.values(here()).some(Boolean);
    const share = `${found.length.toLocaleString('en')} of ${counted(scenarios.length, 'scenario')}`;
    fill(tally, isFiltered && [share, ' ', h('a', { href: '#' }, 'Clear the filters')]);
    fill(results, listing(found, changes ? undefined : left));
  }

  const present = STATUSES.filter((status) => scenarios.some((scenario) => scenario.status === status));
  fill(
    chips,
    [undefined, ...present].map((status) =>
      h(
        'button',
        { value: status ?? '', click: () => update({ status }) },
        status && mark(status, true),
        `${capitalised(status ?? 'all')} `,
        h('span', 'count'),
      ),
    ),
  );
  update();
  return [problems(), ...(scenarios.length > 0 ? [h('search', {}, fields(update), chips, tally), results] : [])];
}

/** @param {(changes: Changes) => void} update */
function fields(update) {
  const query = h('input', {
    type: 'search',
    'aria-label': 'Search',
    'aria-keyshortcuts': '/',
    placeholder: 'Search names, steps, files and errors',
    value: here().q,
    input: () => update({ q: query.value }),
  });
  /**
   * @param {'suite' | 'tag'} key
   * @param {string[]} values
   */
  function choice(key, values) {
    const options = [...new Set(values)]
      .sort()
      .map((value) => h('option', { value, selected: value === here()[key] }, value));
    const select = h(
      'select',
      { 'aria-label': capitalised(key), change: () => update({ [key]: select.value }) },
      h('option', { value: '' }, `All ${key}s`),
      options,
    );
    return options.length > 0 && select;
  }
  const suites = choice(
    'suite',
    scenarios.map((scenario) => scenario.suite),
  );
  return h(
    'div',
    'fields',
    query,
    suites,
    choice(
      'tag',
      scenarios.flatMap((scenario) => scenario.tags),
    ),
  );
}

/** No filter hides these. */
function problems() {
  const blocked = run.phases.filter((phase) => phase.isBlocked);
  const cards = [
    ...run.problems.map((problem) => h('div', 'card edged bad', problemBlock(problem))),
    ...blocked.map(({ name, note }) =>
      h('div', 'card edged unsure', problemBlock({ message: `${name}: ${note}`, place: null, notes: [] })),
    ),
  ];
  return cards.length > 0 && section('Problems outside the scenarios', null, h('div', 'cards', cards));
}

/**
 * @param {Scenario[]} found
 * @param {number | undefined} left
 */
function listing(found, left) {
  if (found.length === 0) return [h('p', 'card empty', 'No scenario matches.')];
  /** @type {Map<Group, Scenario[]>} */
  const failures = new Map();
  const others = [];
  for (const scenario of found) {
    const group = groupOf.get(scenario.id);
    if (!group) others.push(scenario);
    else if (failures.has(group)) failures.get(group)?.push(scenario);
    else failures.set(group, [scenario]);
  }

  /** @type {(members: Scenario[], least: number) => HTMLElement[]} */
  const rows = (members, least) => {
    const reach = Math.min(members.findIndex(({ id }) => id === left) + 1, MOST_AT_ONCE);
    return paged(h('ul', 'rows'), members, Math.max(least, reach), (scenario, at) =>
      scenarioRow(scenario, members[at - 1]),
    );
  };
  const cards = paged(h('div', 'cards'), [...failures], 30, ([{ cause }, members]) => {
    const tone = members.every(({ status }) => status === 'flaky') ? 'unsure' : 'bad';
    return h('article', `card edged ${tone}`, causeBlock(cause ?? NO_CAUSE, 'h3'), rows(members, cause ? 5 : 100));
  });
  const causes = [...failures.keys()].filter(({ cause }) => cause).length;
  const failed =
    counted(found.length - others.length, 'scenario') + (causes > 0 ? `, ${counted(causes, 'cause')}` : '');
  const title = failures.size > 0 ? 'Other scenarios' : 'Scenarios';
  return [
    failures.size > 0 && section('Failures', failed, cards),
    others.length > 0 && section(title, counted(others.length, 'scenario'), h('div', 'card', rows(others, 100))),
  ];
}

/**
 * @param {Scenario} scenario
 * @param {Scenario | undefined} above
 */
function scenarioRow(scenario, above) {
  const { id, name, status, tags, suite, location, attempts, note } = scenario;
  const cause = groupOf.get(id)?.cause;
  const isNews = !cause || (note !== cause.reason && note !== above?.note);
  return h(
    'li',
    {},
    mark(status),
    h(
      'div',
      'what',
      h('a', { href: linkWithin({ scenario: id }), 'data-scenario': id }, name || 'Unnamed scenario'),
      tags.flatMap((tag) => [' ', h('span', 'tag', tag)]),
      attempts.length > 1 && [' ', h('span', 'tag', counted(attempts.length, 'attempt'))],
      isNews && note && h('div', 'why faint', note),
    ),
    h('span', 'where faint', `${suite} · ${location}`),
    h('span', 'time faint', attempts.length > 0 && duration(timeOf(scenario))),
  );
}
