// Times report.html for 10,000 scenarios of 8 steps, of which 100 fail: node bench/report/run.js GREENROOM CHROMIUM

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';

const [greenroom, executablePath] = process.argv.slice(2);
const project = mkdtempSync(join(tmpdir(), 'greenroom-bench-'));

/** @param {number} number */
function scenario(number) {
  const steps = Array.from({ length: 7 }, (_, at) => `* I remember "${at < 2 ? number : number % 50}" as "v${at}"`);
  const check = `* the value "a" should be "${number % 100 === 0 ? `b${number % 7}` : 'a'}"`;
  return [`@team-${number % 12}`, `Scenario: Order ${number} is placed and can be found again`, ...steps, check];
}

/** Runs in the page. Gives the milliseconds from each key to the new list's layout. */
function search() {
  const [query, field] = ['order 9912', /** @type {HTMLInputElement} */ (document.querySelector('[type=search]'))];
  return [...query].map((key) => {
    const started = performance.now();
    field.value += key;
    field.dispatchEvent(new Event('input'));
    document.body.getBoundingClientRect();
    return performance.now() - started;
  });
}

/** @param {number[]} times */
const median = (times) => Math.round(times.toSorted((one, other) => one - other)[times.length >> 1]);

writeFileSync(join(project, 'greenroom.toml'), '');
mkdirSync(join(project, 'features'));
for (let file = 0; file < 200; file++) {
  const lines = Array.from({ length: 50 }, (_, at) => scenario(file * 50 + at)).flat();
  writeFileSync(join(project, `features/area-${file}.feature`), [`Feature: Area ${file}`, ...lines].join('\n'));
}
spawnSync(resolve(greenroom), ['test'], { cwd: project, stdio: 'ignore' });

// The report is written straight after the messages.
const report = join(project, 'greenroom-results/report.html');
const { size, mtimeMs } = statSync(report);
const writing = mtimeMs - statSync(join(project, 'greenroom-results/messages.ndjson')).mtimeMs;

const browser = await chromium.launch({ executablePath });
const [openings, firstKeys, laterKeys] = /** @type {number[][]} */ ([[], [], []]);
for (let round = 0; round < 5; round++) {
  const page = await browser.newPage();
  const started = performance.now();
  await page.goto(pathToFileURL(report).href);
  openings.push(performance.now() - started);
  const [first, ...later] = await page.evaluate(search);
  firstKeys.push(first);
  laterKeys.push(...later);
  await page.close();
}
await browser.close();
rmSync(project, { recursive: true });

console.table({
  'size (kB)': Math.round(size / 1000),
  'write (ms)': Math.round(writing),
  'open (ms)': median(openings),
  'first key (ms)': median(firstKeys),
  'later keys (ms)': median(laterKeys),
});
