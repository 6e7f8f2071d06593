// Checks a file against the official schema of Cucumber Messages, and gives it to the official HTML formatter.
// Usage: node format-messages.js messages.ndjson [report.html]
// Prints `STATUS name` for each scenario's last attempt, and exits 1 if the file is not valid.
import assert from 'node:assert/strict';
import { createWriteStream, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

import { CucumberHtmlStream } from '@cucumber/html-formatter';
import { getWorstTestStepResult } from '@cucumber/messages';
import Ajv from 'ajv/dist/2020.js';

const [input, output = `${input}.html`] = process.argv.slice(2);
const lines = readFileSync(input, 'utf8').trimEnd().split('\n');
const envelopes = lines.map((line) => JSON.parse(line));

const ajv = new Ajv({ strict: false });
const validate = ajv.compile(createRequire(import.meta.url)('@cucumber/messages/schema'));

// The schema cannot say that an id is unique, or that it is defined before it is referred to.
const defined = new Map();
function link(message, line) {
  if (typeof message !== 'object' || message === null) return;
  for (const [key, value] of Object.entries(message)) {
    if (key === 'id') {
      assert(!defined.has(value), `line ${line}: the id ${value} is taken`);
      defined.set(value, message);
    } else if (/Ids?$/.test(key) && key !== 'workerId') {
      for (const id of [value].flat()) assert(defined.has(id), `line ${line}: ${key} ${id} is not defined`);
    } else {
      link(value, line);
    }
  }
}

envelopes.forEach((envelope, index) => {
  assert(validate(envelope), `line ${index + 1}: ${ajv.errorsText(validate.errors)}`);
  link(envelope, index + 1);
});

await pipeline(Readable.from(envelopes), new CucumberHtmlStream(), createWriteStream(output));

const results = new Map();
for (const { testCaseStarted, testStepFinished, testCaseFinished } of envelopes) {
  if (testCaseStarted) results.set(testCaseStarted.id, []);
  if (testStepFinished) results.get(testStepFinished.testCaseStartedId).push(testStepFinished.testStepResult);
  if (testCaseFinished && !testCaseFinished.willBeRetried) {
    const id = testCaseFinished.testCaseStartedId;
    const testCase = defined.get(defined.get(id).testCaseId);
    assert.equal(results.get(id).length, testCase.testSteps.length, `${id} lacks the result of a step`);
    console.log(getWorstTestStepResult(results.get(id)).status, defined.get(testCase.pickleId).name);
  }
}
