// Measures Greenroom beside Playwright Test and cucumber-js, on the same journeys and the same browser.
// Usage: node bench/journeys/run.js [small] [large] [studio] [one] [memory] [plan]
// Build first: cargo build --release -p greenroom -p studio
import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { board, serving, studio } from './apps.js';
import { median, megabytes, seconds } from './measure.js';
import { writeSuites } from './suites.js';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const PORT = 47913;
const built = process.env.BINARIES ?? join(import.meta.dirname, '../../target/release');
const browser = process.env.GREENROOM_CHROMIUM ?? execSync('command -v chromium-headless-shell', { encoding: 'utf8' }).trim();
const scratch = mkdtempSync(join(tmpdir(), 'journeys-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const cores = availableParallelism();
const greenroom = join(built, 'greenroom');
const playwright = ['node_modules/.bin/playwright', 'test'];
const cucumber = ['node_modules/.bin/cucumber-js', '--format', 'progress'];

/**
 * The commands take turns, so that other load falls on all of them. Each is compared with the best of the peer's.
 * @param {string} title @param {import('./apps.js').App} app @param {number} count
 * @param {Record<string, string[]>} commands @param {string} peer
 */
async function compare(title, app, count, commands, peer, measure = seconds) {
  const folder = mkdtempSync(join(scratch, 'suite-'));
  writeSuites(folder, { ...app, count, browser, url: `http://127.0.0.1:${PORT}` });
  const rows = Object.entries(commands).map(([name, command]) => ({ name, command, values: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { command, values } of rows) values.push(await serving(app, PORT, () => measure(command, folder)));
  }
  const best = Math.min(...rows.filter(({ name }) => name.startsWith(peer)).map(({ values }) => median(values)));
  const shown = (/** @type {number} */ value) => value.toPrecision(3);
  console.log(`\n${title} (${app.name})\n`);
  for (const { name, values } of rows) {
    const range = `${shown(Math.min(...values))} to ${shown(Math.max(...values))}`;
    console.log(`| ${name} | ${shown(median(values))} (${range}) | ${(best / median(values)).toFixed(2)}x |`);
  }
}

/** @param {import('./apps.js').App} app */
function suite(app) {
  const workers = [cores, Math.ceil(cores * 1.5)];
  const commands = {
    ...Object.fromEntries(workers.map((count) => [`Playwright Test, ${count} workers`, [...playwright, `--workers=${count}`]])),
    'cucumber-js with Playwright': [...cucumber, `--parallel=${cores}`],
    Greenroom: [greenroom, 'test'],
    'Greenroom, reuse': [greenroom, 'test', '--isolation=reuse'],
  };
  return compare('Seconds for 40 journeys', app, 40, commands, 'Playwright');
}

/** @type {Record<string, () => Promise<void>>} */
const parts = {
  small: () => suite(board('small', scratch)),
  large: () => suite(board('large', scratch)),
  studio: () => suite(studio(join(built, 'studio'), scratch)),
  one: () => compare('Seconds for one journey', board('small', scratch), 1, { 'Playwright Test': playwright, 'cucumber-js with Playwright': cucumber, Greenroom: [greenroom, 'test'] }, 'Playwright'),
  memory: () => compare('Peak megabytes, browsers aside', board('small', scratch), 40, { 'Playwright Test': [...playwright, `--workers=${cores}`], Greenroom: [greenroom, 'test'] }, 'Playwright', megabytes),
  plan: () => compare('Seconds to read 10,000 journeys', board('small', scratch), 10_000, { 'cucumber-js --dry-run': [...cucumber, '--dry-run'], 'greenroom list': [greenroom, 'list'], 'greenroom check': [greenroom, 'check'] }, 'cucumber'),
};

console.log(`${cores} cores, load average ${loadavg()[0]}`);
const asked = process.argv.slice(2);
for (const name of asked.length ? asked : Object.keys(parts)) await parts[name]();
