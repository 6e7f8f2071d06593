// Times Greenroom alone on large inputs. Usage: node bench/journeys/wide.js
// Build first: cargo build --release
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { median, megabytes, seconds } from './measure.js';

const greenroom = join(process.env.BINARIES ?? join(import.meta.dirname, '../../target/release'), 'greenroom');
const scratch = mkdtempSync(join(tmpdir(), 'wide-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** @typedef {Record<string, string>} Files */

/** @template T @param {number} count @param {(index: number) => T} make */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** @param {string} name @param {string[]} steps */
const scenario = (name, steps) => `  Scenario: ${name}\n${steps.map((step) => `    * ${step}\n`).join('')}`;

/** A table of 4,200 rows, each of 12 elements. @param {string[]} steps @returns {Files} */
function page(steps) {
  const row = (/** @type {number} */ index) =>
    `<tr><td><input type=checkbox aria-label=Pick><td><a href=#${index}>Item ${index}</a><td><span>Note ${index}</span><td><label>Amount <input></label><td><button>Delete</button>`;
  return {
    'greenroom.toml': '[suites.page]\nfeatures = ["features"]\nlane = "fixture-e2e"\nserve = "site"',
    'site/index.html': `<!doctype html><title>Stock</title><h1>Stock</h1><table>${times(4200, row).join('')}</table>`,
    'features/page.feature': `Feature: Page\n${scenario('Page', ['I open "/"', 'I should see the "Stock" heading', ...steps])}`,
  };
}

const STEPS = [
  'I should see "Item 4100"',
  'I should not see "Nothing"',
  'I click the "Item 4000" link',
  'I click the "Delete" button in the row containing "Note 4199"',
  'I check the "Pick" checkbox in the row containing "Note 4198"',
  'I fill the "Amount" field in the row containing "Note 4197" with "3"',
  'I should see 4200 row elements',
  'I should see the /Note 3999/ text',
  'I click the "Delete" button in the "Note 4000" area',
  'I should see the "Item 3999" cell',
];

/** Each sends four requests, and checks each reply. @param {number} count @returns {Files} */
function scenarios(count) {
  const steps = (/** @type {string} */ name) => times(4, (index) => [`I send GET "/${name}/${index}"`, 'the response should contain "ok"']).flat();
  const feature = (/** @type {number} */ file) => `Feature: ${file}\n${times(20, (index) => scenario(`${index}`, steps(`${file}/${index}`))).join('')}`;
  return {
    'greenroom.toml': 'base_url = "{{api.url}}"\n[services.api]\ncommand = "node api.cjs {{api.port}}"',
    'api.cjs': "require('node:http').createServer((_, reply) => reply.end('ok')).listen(process.argv[2], '127.0.0.1');",
    ...Object.fromEntries(times(count / 20, (file) => [`features/${file}.feature`, feature(file)])),
  };
}

/** The jobs form a tree, and each service needs one of them. @returns {Files} */
function stack() {
  const pair = (/** @type {number} */ index) => `[jobs.j${index}]
command = "true"
needs = [${index ? `"j${index >> 1}"` : ''}]
[services.s${index}]
command = "echo up; sleep 1000"
ready = { log = "up" }
needs = ["j${index}"]
`;
  return { 'greenroom.toml': times(100, pair).join(''), 'features/stack.feature': `Feature: Stack\n${scenario('Stack', ['I run "true"'])}` };
}

/** @returns {Files} */
function repository() {
  return {
    'greenroom.toml': '[jobs.bundle]\ncommand = "touch bundle"\ninputs = ["src/**"]\noutputs = ["bundle"]',
    ...Object.fromEntries(times(100_000, (index) => [`src/${index % 1000}/${index}.js`, `${index}`.padEnd(2000)])),
  };
}

/** The median of three runs, after one that is for its memory. @param {string} title @param {string} command @param {Files} files */
async function measure(title, command, files) {
  const folder = mkdtempSync(join(scratch, 'project-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const [peak, rounds] = [await megabytes([greenroom, command], folder), /** @type {number[]} */ ([])];
  while (rounds.length < 3) rounds.push(await seconds([greenroom, command], folder));
  console.log(`| ${title} | ${median(rounds).toPrecision(2)} s | ${peak.toFixed()} MB |`);
}

await measure('Opening a page of 50,000 elements', 'test', page([]));
await measure('The same, and ten different steps on it', 'test', page(STEPS));
await measure('5,000 scenarios of four API requests', 'test', scenarios(5000));
await measure('20,000 of them', 'test', scenarios(20_000));
await measure('Starting and stopping 100 jobs and 100 services', 'test', stack());
await measure('Finding a build of 100,000 inputs up to date', 'build', repository());
