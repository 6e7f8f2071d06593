#!/usr/bin/env node
// Runs the binary, which comes in a package of its own for each platform.

const { spawn } = require('node:child_process');
const { constants } = require('node:os');

/** Greenroom's exit code for an environment that is wrong. */
const ENVIRONMENT = 3;
const name = `greenroom-${process.platform}-${process.arch}`;

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(ENVIRONMENT);
}

function binary() {
  try {
    return require.resolve(`${name}/greenroom`);
  } catch {
    return fail(
      `the package ${name}, which holds Greenroom's binary, is not installed\n` +
        '  = there is one for Linux and for macOS, on x64 and arm64\n' +
        '  = it is an optional dependency, so install without --omit=optional',
    );
  }
}

const child = spawn(binary(), process.argv.slice(2), { stdio: 'inherit' });
// This process must outlive the teardown, or the shell would go on too early.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) process.on(signal, () => child.kill(signal));
child.on('error', (error) => fail(`cannot run the binary of ${name}, which on Linux needs glibc: ${error.message}`));
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
