// An attempt's steps with what went on in each, beside its pictures. One moment in time keeps them in step.

import { happeningRow, happenings, LANES, stepAt } from './activity.js';
import { run } from './data.js';
import { fill, h, markCurrent } from './dom.js';
import { bar, mark, section } from './parts.js';
import { amend, here } from './place.js';
import { viewer } from './viewer.js';
import { counted, duration } from './words.js';

/** @import { Happening } from './activity.js' */
/** @import { Attempt, Evidence, Scenario } from './shapes.d.ts' */

/**
 * @param {Scenario} scenario
 * @param {Attempt | undefined} attempt
 * @param {Evidence | null} evidence
 */
export function timeline(scenario, attempt, evidence) {
  const texts = scenario.steps.map((step) => run.steps[step]);
  const linked = Number(here().step) - 1;
  if (!attempt || !evidence) {
    const rows = texts.map((text, index) => h('div', 'step', stepLine(text, index, attempt)));
    markCurrent(rows, linked);
    return (
      rows.length > 0 &&
      section(
        'Steps',
        null,
        h(
          'ol',
          'card steps',
          rows.map((row) => h('li', {}, row)),
        ),
      )
    );
  }

  const all = happenings(attempt, evidence);
  const stage = viewer(attempt, evidence, all, (time) => markCurrent(buttons, stepAt(attempt, time)));
  const steps = texts.map((text, index) =>
    stepItem(
      text,
      index,
      attempt,
      all.filter(({ step }) => step === index),
    ),
  );
  const buttons = steps.map(({ button }) => button);

  /** @param {number} index */
  function select(index) {
    markCurrent(buttons, index);
    stage?.showStep(index);
  }
  steps.forEach(({ button, toggle }, index) => {
    button.addEventListener('click', () => {
      toggle(button.ariaCurrent ? undefined : true);
      select(index);
      amend({ step: index + 1 });
    });
    button.addEventListener('keydown', (event) => {
      const next = { ArrowUp: index - 1, ArrowDown: index + 1 }[event.key];
      if (next === undefined || !buttons[next] || buttons[next].disabled) return;
      event.preventDefault();
      buttons[next].focus();
      select(next);
    });
  });

  select(steps[linked] ? linked : (attempt.steps.at(-1)?.[0] ?? 0));
  steps[linked]?.toggle(true);

  const everything = h('input', {
    type: 'checkbox',
    change: () => steps.forEach(({ toggle }) => toggle(everything.checked)),
  });
  // A test from a JUnit report has no steps to put its activity under.
  const list =
    steps.length > 0
      ? h(
          'ol',
          'card steps',
          steps.map(({ item }) => item),
        )
      : all.length > 0 && h('ul', { class: 'card activity', 'aria-label': 'During the test' }, all.map(happeningRow));
  const aside = steps.length > 0 && all.length > 0 && h('label', {}, everything, 'Show all activity');
  return Boolean(list || stage) && section('Timeline', aside, h('div', 'timeline', list, stage?.element));
}

/**
 * Until it is opened, it shows only what went wrong.
 *
 * @param {string} text
 * @param {number} index
 * @param {Attempt} attempt
 * @param {Happening[]} own
 */
function stepItem(text, index, attempt, own) {
  const counts = Object.entries(LANES).flatMap(([name, noun]) => {
    const count = own.filter(({ lane }) => lane === name).length;
    return count > 0 ? [counted(count, noun)] : [];
  });
  const hasRun = own.length > 0 || attempt.steps.some(([ran]) => ran === index);
  const button = h('button', { class: 'step', disabled: !hasRun }, stepLine(text, index, attempt, counts.join(' · ')));
  const rows = h('ul', { class: 'activity', 'aria-label': `During step ${index + 1}` });
  const wrong = own.filter(({ tone }) => tone === 'bad').slice(0, 5);

  function toggle(isOpen = button.ariaExpanded !== 'true') {
    if (own.length > wrong.length) button.ariaExpanded = String(isOpen);
    fill(rows, (isOpen ? own : wrong).map(happeningRow));
  }
  toggle(false);
  return { item: h('li', {}, button, rows), button, toggle };
}

/**
 * @param {string} text
 * @param {number} index
 * @param {Attempt | undefined} attempt
 * @param {string} [counts]
 */
function stepLine(text, index, attempt, counts) {
  const [, began = 0, elapsed, passed] = attempt?.steps.find(([ran]) => ran === index) ?? [];
  const hasRun = attempt !== undefined && elapsed !== undefined;
  return [
    h('span', 'number faint', index + 1),
    mark(hasRun ? (passed ? 'passed' : 'failed') : 'not run'),
    h('span', hasRun ? 'what' : 'what faint', text, ' ', counts && h('span', 'counts faint', counts)),
    h('span', 'track', hasRun && bar(began, elapsed, attempt.elapsed, passed ? 'good' : 'bad')),
    h('span', 'time faint', hasRun && duration(elapsed)),
  ];
}
