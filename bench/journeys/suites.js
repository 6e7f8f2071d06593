// Writes one journey, so many times, as a suite for each runner.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * @typedef {object} Suite
 * @property {import('./journeys.js').Step[]} steps
 * @property {number} count
 * @property {string} url
 * @property {string} browser The path of Chromium.
 * @property {{ path: string, body: object }} [signIn] Done once in each run, by the API.
 */

const PER_FILE = 10;

/** @param {string} folder @param {Suite} suite */
export function writeSuites(folder, suite) {
  const names = Array.from({ length: suite.count }, (_, index) => `Journey-${index}`);
  const groups = Array.from({ length: Math.ceil(names.length / PER_FILE) }, (_, index) => names.slice(index * PER_FILE, (index + 1) * PER_FILE));
  /** @type {Record<string, string>} */
  const files = {
    'package.json': '{ "type": "module" }',
    'greenroom.toml': greenroomConfig(suite),
    'playwright.config.js': playwrightConfig(suite),
    'sign-in.js': signIn(suite),
    'features/support/steps.js': cucumberSteps(suite),
  };
  for (const [index, group] of groups.entries()) {
    files[`features/${index}.feature`] = `Feature: Journeys ${index}\n${group.map((name) => scenario(name, suite)).join('')}`;
    files[`tests/${index}.spec.js`] = `import { expect, test } from '@playwright/test';\n${group.map((name) => spec(name, suite)).join('')}`;
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(folder, 'node_modules'));
}

/** @param {string} name @param {Suite} suite */
function scenario(name, { steps }) {
  return `\n  Scenario: ${name}\n${steps.map(([phrase]) => `    * ${phrase.replaceAll('NAME', name)}\n`).join('')}`;
}

/** @param {string} name @param {Suite} suite */
function spec(name, { steps }) {
  return `\ntest('${name}', async ({ page }) => {\n${steps.map(([, code]) => `  ${code.replaceAll('NAME', name)};\n`).join('')}});\n`;
}

/** @param {Suite} suite */
function greenroomConfig({ url, browser, signIn }) {
  const common = `base_url = "${url}"\n[browser]\nexecutable = "${browser}"\n[suites.journeys]\nfeatures = ["features"]\n`;
  if (!signIn) return common;
  return `${common}actor = "user"\n[actors.user]\nscope = "run"\nsign_in = ["""\nI send POST "${signIn.path}"\n${JSON.stringify(signIn.body)}\n"""]\n`;
}

/** @param {Suite} suite */
function contextOptions({ url, signIn }) {
  return { baseURL: url, storageState: signIn && 'state.json' };
}

/** @param {Suite} suite */
function playwrightConfig(suite) {
  const use = { ...contextOptions(suite), launchOptions: { executablePath: suite.browser } };
  return `export default ${JSON.stringify({ testDir: 'tests', fullyParallel: true, reporter: 'dot', globalSetup: suite.signIn && './sign-in.js', use })};`;
}

/** @param {Suite} suite */
function signIn({ url, signIn }) {
  if (!signIn) return 'export default () => {};';
  return `import { request } from '@playwright/test';
export default async () => {
  const client = await request.newContext();
  await client.post('${url}${signIn.path}', { data: ${JSON.stringify(signIn.body)} });
  await client.storageState({ path: 'state.json' });
};`;
}

/** @param {Suite} suite */
function cucumberSteps(suite) {
  const definitions = [...new Map(suite.steps)].map(([phrase, code]) => {
    const pattern = `^${phrase.replace('NAME', '(Journey-\\d+)')}$`;
    const body = code.replaceAll('NAME', '${name}');
    return `Given(new RegExp(${JSON.stringify(pattern)}), async function (${phrase.includes('NAME') ? 'name' : ''}) { const { page } = this; ${body}; });`;
  });
  return `import { After, AfterAll, Before, BeforeAll, Given, setDefaultTimeout } from '@cucumber/cucumber';
import { chromium, expect } from '@playwright/test';
import signIn from '../../sign-in.js';
let browser;
setDefaultTimeout(30_000);
BeforeAll(async () => { await signIn(); browser = await chromium.launch({ executablePath: '${suite.browser}' }); });
AfterAll(() => browser.close());
Before(async function () { this.page = await browser.newPage(${JSON.stringify(contextOptions(suite))}); });
After(function () { return this.page.close(); });
${definitions.join('\n')}`;
}
