// The page's frame, and which view the URL asks for.

import { coverageView } from './coverage.js';
import { run, scenarios, STATUSES } from './data.js';
import { fill, h } from './dom.js';
import { overview } from './overview.js';
import { TONES } from './parts.js';
import { here, linkTo, linkWithin } from './place.js';
import { scenarioView } from './scenario.js';
import { timingView } from './timing.js';
import { counted, duration } from './words.js';

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
const views = /** @type {HTMLElement} */ (document.querySelector('header nav'));
const runTitle = document.title;

const VIEWS = [
  { key: undefined, name: 'Scenarios', render: () => overview(opened) },
  { key: 'timing', name: 'Timing', render: timingView },
  ...(run.coverage.length > 0 ? [{ key: 'api', name: 'API coverage', render: coverageView }] : []),
];

/** @type {number | undefined} The scenario that is on the screen. */
let opened;

function describeRun() {
  const started = new Date(run.started).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const facts = [counted(scenarios.length, 'scenario'), duration(run.elapsed), started];
  if (run.shard) facts.unshift(`Shard ${run.shard.index} of ${run.shard.total}`);
  fill(/** @type {Element} */ (document.getElementById('facts')), facts.join(' · '));

  // Passing scenarios do not make a run pass, so in one that did not they are not drawn green.
  const shares = STATUSES.map((status) => {
    const count = scenarios.filter((scenario) => scenario.status === status).length;
    const tone = status === 'passed' && run.groups.length === 0 ? run.tone : TONES[status];
    return count > 0 && h('span', { class: tone, '--share': count });
  });
  fill(/** @type {Element} */ (document.getElementById('shares')), shares);
}

function render() {
  const place = here();
  const scenario = scenarios.find(({ id }) => String(id) === place.scenario);
  const view = VIEWS.find(({ key }) => key === place.view) ?? VIEWS[0];
  fill(
    views,
    VIEWS.map(({ key, name }) =>
      h('a', { href: key ? linkTo({ view: key }) : linkWithin({}), 'aria-current': key === view.key && 'page' }, name),
    ),
  );
  document.querySelector('dialog')?.close();
  fill(
    main,
    scenario ? scenarioView(scenario) : [h('h1', { class: 'unseen', tabindex: -1 }, view.name), ...view.render()],
  );
  document.title = scenario ? `${scenario.name} · ${runTitle}` : runTitle;
  opened = scenario?.id;
}

addEventListener('hashchange', () => {
  const left = opened;
  render();
  scrollTo(0, 0);
  const row = main.querySelector(`a[data-scenario="${left}"]`);
  // Coming back to the list, the reader goes on from the scenario that they left.
  if (row instanceof HTMLElement) row.focus();
  else main.querySelector('h1')?.focus({ preventScroll: true });
});

addEventListener('keydown', (event) => {
  const isTyping = event.target instanceof Element && event.target.matches('[type=search], select, dialog *');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = main.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!(control instanceof HTMLElement)) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.focus();
  else control.click();
});

describeRun();
render();
