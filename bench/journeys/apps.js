// The apps under test. Each run gets a new server, which is started outside the time that is measured.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import * as journeys from './journeys.js';

/** @typedef {Pick<import('./suites.js').Suite, 'steps' | 'signIn'> & { name: string, start: (port: number) => import('node:child_process').ChildProcess }} App */

/** @param {'small' | 'large'} size @param {string} scratch @returns {App} */
export function board(size, scratch) {
  const [source, outfile] = [join(import.meta.dirname, 'board'), join(scratch, `${size}.js`)];
  buildSync({ entryPoints: [join(source, `${size}.jsx`)], outfile, bundle: true, minify: true, format: 'esm', jsx: 'automatic', logLevel: 'error' });
  return {
    name: `React, ${(statSync(outfile).size / 1e6).toFixed(1)} MB`,
    steps: journeys.board,
    start: (port) => spawn('node', [join(source, 'server.js'), String(port), outfile], { stdio: 'ignore' }),
  };
}

/** @param {string} binary @param {string} scratch @returns {App} */
export function studio(binary, scratch) {
  const password = 'velvet-curtain-41';
  return {
    name: 'Studio',
    steps: journeys.studio,
    signIn: { path: '/api/auth/login', body: { email: 'admin@example.com', password } },
    start(port) {
      const database = join(mkdtempSync(join(scratch, 'data-')), 'studio.db');
      const env = { ADMIN_PASSWORD: password, EDITOR_PASSWORD: password, STUDIO_TEST_MODE: 'mock', STUDIO_DATABASE: database };
      const cwd = join(import.meta.dirname, '../../examples/studio');
      execFileSync(binary, ['seed'], { cwd, env, stdio: 'ignore' });
      return spawn(binary, ['serve', '--port', String(port)], { cwd, env, stdio: 'ignore' });
    },
  };
}

/** @template T @param {App} app @param {number} port @param {() => Promise<T>} work */
export async function serving(app, port, work) {
  const server = app.start(port);
  const ended = once(server, 'exit');
  try {
    while (!(await fetch(`http://127.0.0.1:${port}/`).catch(() => null))) {
      if (server.exitCode !== null) throw new Error(`the server of ${app.name} exited`);
      await sleep(20);
    }
    return await work();
  } finally {
    server.kill();
    await ended;
  }
}
