// Where the run's time went: its phases, and the slowest steps and scenarios.

import { run, scenarios, timeOf } from './data.js';
import { h } from './dom.js';
import { bar, mark, section, table } from './parts.js';
import { linkTo } from './place.js';
import { counted, duration } from './words.js';

/** @import { Phase } from './shapes.d.ts' */
/** @import { Changes } from './place.js' */

const SLOWEST = 15;

export function timingView() {
  const [steps, slow] = [slowestSteps(), slowestScenarios()];
  return [
    section('Phases', 'They may overlap', table('Phases', ['Phase', 'When', 'Time'], run.phases.map(phaseRow))),
    steps.length > 0 &&
      section(
        'Slowest steps',
        'Of those that passed',
        table('Slowest steps', ['Step', 'Runs', 'Total', 'Slowest'], steps),
      ),
    slow.length > 0 &&
      section('Slowest scenarios', null, table('Slowest scenarios', ['Scenario', 'Suite', 'Time'], slow)),
  ];
}

/** @param {Phase} phase */
function phaseRow({ name, note, spans, isBlocked }) {
  const remark = spans.length > 1 ? counted(spans.length, 'time') : note;
  const bars = spans.map(([at, elapsed]) => bar(at, elapsed, run.elapsed, isBlocked ? 'unsure' : 'plain'));
  return [
    h('span', {}, name, ' ', h('span', 'faint', remark)),
    h('div', { class: 'track', role: 'img', 'aria-label': `From ${duration(spans[0][0])}` }, bars.slice(0, 500)),
    duration(spans.reduce((sum, [, elapsed]) => sum + elapsed, 0)),
  ];
}

/** A step that failed has mostly waited out its timeout, which says nothing of its speed. */
function slowestSteps() {
  /** @type {Map<number, { runs: number, total: number, slowest: number, place: Changes }>} */
  const byText = new Map();
  for (const { id, steps, attempts } of scenarios) {
    for (const attempt of attempts) {
      for (const [index, , elapsed] of attempt.steps.filter(([, , , passed]) => passed)) {
        const tally = byText.get(steps[index]) ?? { runs: 0, total: 0, slowest: -1, place: {} };
        byText.set(steps[index], tally);
        tally.runs += 1;
        tally.total += elapsed;
        if (elapsed <= tally.slowest) continue;
        tally.slowest = elapsed;
        tally.place = { scenario: id, attempt: attempt.number, step: index + 1 };
      }
    }
  }
  const ranked = [...byText].sort(([, one], [, other]) => other.slowest - one.slowest);
  return ranked
    .slice(0, SLOWEST)
    .map(([text, { runs, total, slowest, place }]) => [
      h('a', { href: linkTo(place) }, run.steps[text]),
      runs.toLocaleString('en'),
      duration(total),
      duration(slowest),
    ]);
}

function slowestScenarios() {
  const ranked = scenarios
    .filter(({ attempts }) => attempts.length > 0)
    .sort((one, other) => timeOf(other) - timeOf(one));
  return ranked
    .slice(0, SLOWEST)
    .map((scenario) => [
      h(
        'span',
        'marked',
        mark(scenario.status),
        h('a', { href: linkTo({ scenario: scenario.id }) }, scenario.name || 'Unnamed scenario'),
      ),
      scenario.suite,
      duration(timeOf(scenario)),
    ]);
}
