// One scenario: why an attempt failed, what happened in it, and what the page held at its end.

import { evidenceOf, run, stored } from './data.js';
import { h } from './dom.js';
import { causeBlock, copyButton, disclosure, mark, problemBlock, section, textBox, TONES } from './parts.js';
import { here, linkTo, linkWithin } from './place.js';
import { groupOf, matching } from './search.js';
import { timeline } from './timeline.js';
import { capitalised, counted, duration, fileUrl } from './words.js';

/** @import { Attempt, Evidence, Page, Scenario } from './shapes.d.ts' */

/** @param {Scenario} scenario */
export function scenarioView(scenario) {
  const { attempts } = scenario;
  const attempt =
    attempts.find(({ number }) => String(number) === here().attempt) ??
    attempts.find(({ outcome }) => outcome === 'failed') ??
    attempts.at(-1);
  const evidence = attempt ? evidenceOf(scenario, attempt) : null;
  return [
    h(
      'div',
      'intro',
      neighbours(scenario),
      title(scenario, attempt, evidence),
      attempts.length > 1 && attemptLinks(scenario, attempt),
    ),
    evidence?.errors.length
      ? failure(scenario, evidence)
      : attempt?.outcome !== 'passed' && h('p', 'card empty', whyNoResult(scenario)),
    timeline(scenario, attempt, evidence),
    ...(evidence ? findings(evidence) : []),
  ];
}

/** @param {Scenario} scenario */
function whyNoResult({ status, note }) {
  return status === 'failed' || status === 'flaky'
    ? 'The run was stopped during this attempt.'
    : `${capitalised(note ?? status)}.`;
}

/** @param {Scenario} scenario */
function neighbours(scenario) {
  const found = matching(here());
  const at = found.indexOf(scenario);
  /** @type {(other: Scenario | undefined, label: string, key: string) => HTMLElement} */
  const link = (other, label, key) =>
    other
      ? h(
          'a',
          { href: linkWithin({ scenario: other.id }), 'aria-keyshortcuts': key, title: `${other.name} (${key})` },
          label,
        )
      : h('span', 'faint', label);
  const position = h('span', 'faint', `${(at + 1).toLocaleString('en')} of ${found.length.toLocaleString('en')}`);
  return h(
    'nav',
    { class: 'neighbours', 'aria-label': 'Other scenarios' },
    h('a', { class: 'back', href: linkWithin({}), 'aria-keyshortcuts': 'u' }, 'Back to the list'),
    at >= 0 && [link(found[at - 1], 'Previous', 'k'), position, link(found[at + 1], 'Next', 'j')],
  );
}

/**
 * @param {Scenario} scenario
 * @param {Attempt | undefined} attempt
 * @param {Evidence | null} evidence
 */
function title({ id, name, status, suite, location, tags, rerun }, attempt, evidence) {
  const markdown = evidence?.markdown;
  const link = () => new URL(linkTo({ scenario: id, attempt: here().attempt, step: here().step }), document.URL).href;
  const facts = h(
    'p',
    'facts faint',
    h('span', `pill ${TONES[status]}`, capitalised(status)),
    h('a', { href: linkTo({ suite }) }, `Suite ${suite}`),
    h('span', {}, location),
    attempt && h('span', {}, duration(attempt.elapsed)),
    tags.map((tag) => h('a', { class: 'tag', href: linkTo({ tag }) }, tag)),
  );
  const actions = h(
    'div',
    'actions',
    markdown && copyButton('Copy as Markdown', 'the failure', () => markdown),
    copyButton('Copy link', 'the link', link),
  );
  const command = h(
    'div',
    'command',
    h('code', {}, rerun),
    copyButton('Copy command', 'the command', () => rerun),
  );
  return [
    h('div', 'title', h('h1', { tabindex: -1 }, name || 'Unnamed scenario'), actions),
    h('div', 'title', facts, command),
  ];
}

/**
 * @param {Scenario} scenario
 * @param {Attempt | undefined} shown
 */
function attemptLinks({ id, attempts }, shown) {
  const links = attempts.map(({ number, outcome }) =>
    h(
      'a',
      { href: linkWithin({ scenario: id, attempt: number }), 'aria-current': number === shown?.number && 'true' },
      mark(outcome),
      ` Attempt ${number}`,
    ),
  );
  return h('nav', { class: 'chips', 'aria-label': 'Attempts' }, links);
}

/**
 * @param {Scenario} scenario
 * @param {Evidence} evidence
 */
function failure(scenario, { cause, errors: [first, ...later] }) {
  const group = groupOf.get(scenario.id);
  const fellows =
    group?.cause &&
    group.scenarios.length > 1 &&
    h(
      'a',
      { href: linkTo({ cause: run.groups.indexOf(group) + 1 }) },
      `${counted(group.scenarios.length, 'scenario')} failed alike`,
    );
  return h(
    'section',
    { class: 'card edged bad failure', 'aria-label': 'Failure' },
    cause && h('div', {}, causeBlock(cause, 'h2'), fellows && h('p', 'fellows', fellows)),
    h(
      'div',
      'errors',
      problemBlock(first),
      later.map((error) => disclosure([error.message], () => problemBlock(error))),
    ),
  );
}

/** @param {Evidence} evidence */
function findings({ diagnoses, pages, attachments, trouble, folder, errors, isAbridged }) {
  const outputs = diagnoses.map(({ title, output }) => h('div', 'card padded', h('h3', {}, title), textBox(output)));
  const files = attachments.map(({ name, path }) => h('li', {}, h('a', { href: fileUrl(path) }, name)));
  return [
    isAbridged && h('div', 'card empty', elsewhere('The rest of the evidence', errors.length > 0 && folder)),
    outputs.length > 0 && section('Diagnosis', 'What the [diagnose] commands printed', h('div', 'cards', outputs)),
    pages.length > 0 &&
      section(
        'Pages at the failure',
        null,
        h(
          'div',
          'cards',
          pages.map((page) => pageCard(page, folder)),
        ),
      ),
    trouble.length > 0 &&
      section(
        'Trouble while collecting evidence',
        null,
        h(
          'ul',
          'card edged unsure list',
          trouble.map((line) => h('li', {}, line)),
        ),
      ),
    attachments.some(({ isPicture }) => !isPicture) && section('Files', null, h('ul', 'card list', files)),
  ];
}

/**
 * @param {Page} page
 * @param {string} folder
 */
function pageCard({ actor, url, title, outline, html }, folder) {
  /** @type {(name: string, id: string | false | null) => HTMLElement | false} */
  const text = (name, id) =>
    id !== null && disclosure([name], () => (id ? textBox(stored(id)) : elsewhere('It', folder)));
  return h(
    'div',
    'card padded',
    h('h3', {}, title || 'Untitled page'),
    h('p', 'facts faint', h('code', {}, url), h('span', {}, actor ? `As ${actor}` : 'Signed out')),
    text('Accessibility tree', outline),
    text('HTML', html),
  );
}

/**
 * @param {string} what
 * @param {string | false} folder Only a failure has one.
 */
function elsewhere(what, folder) {
  const where = folder && [' See ', h('a', { href: fileUrl(folder) }, folder), '.'];
  return h('p', 'faint', `${what} did not fit in the report.`, where);
}
