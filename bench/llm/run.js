// Measures the model mock beside aimock, on Linux, with wrk.
// Usage: node bench/llm/run.js target/release/greenroom llm
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { loadavg } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const ROUNDS = 5;
const SECONDS = 4;
const CONNECTIONS = 32;
const cwd = import.meta.dirname;
const body = JSON.stringify({ model: 'gpt-4o', stream: true, messages: [{ role: 'user', content: 'Tell me a story' }] });
const ticksPerSecond = Number(execFileSync('getconf', ['CLK_TCK']));

/** @typedef {{ pid: number, url: string, pieces: string[] }} Server */

/** Starts a server, and waits for its first reply. @param {string[]} command @returns {Promise<Server>} */
async function start([program, ...options]) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (probe.address());
  await once(probe.close(), 'close');
  const child = spawn(program, [...options, '--port', String(port)], { cwd, stdio: ['ignore', 'ignore', 'inherit'] });
  child.unref();
  process.on('exit', () => child.kill());
  const url = `http://127.0.0.1:${port}/v1/chat/completions`;
  for (; child.exitCode === null; await sleep(50)) {
    const response = await fetch(url, { method: 'POST', body }).catch(() => null);
    if (!response) continue;
    const events = (await response.text()).matchAll(/^data: (\{.*)$/gm);
    const pieces = [...events].map(([, event]) => JSON.parse(event).choices[0]?.delta.content);
    return { pid: Number(child.pid), url, pieces: pieces.filter(Boolean) };
  }
  throw new Error(`${program} exited`);
}

/** User and system time, of all threads. @param {Server} server */
function cpuSeconds({ pid }) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / ticksPerSecond;
}

/** The most that was ever resident. @param {Server} server */
function peakMegabytes({ pid }) {
  return Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)?.[1]) / 1024;
}

/** @param {Server} server */
function round(server, seconds = SECONDS) {
  const before = cpuSeconds(server);
  const options = ['-t1', `-c${CONNECTIONS}`, `-d${seconds}s`, '-s', 'request.lua', server.url, '--', body];
  const lines = execFileSync('wrk', options, { cwd, encoding: 'utf8' }).trim().split('\n');
  /** @type {{ requests: number, seconds: number, failed: number }} */
  const { requests, seconds: took, failed } = JSON.parse(lines[lines.length - 1]);
  assert.equal(failed, 0);
  return { requests, rate: requests / took, cpu: (1e6 * (cpuSeconds(server) - before)) / requests };
}

/** The median, with the range. @param {number[]} numbers */
function spread(numbers) {
  const sorted = numbers.map(Math.round).sort((a, b) => a - b);
  return `${sorted[sorted.length >> 1]} (${sorted[0]} to ${sorted.at(-1)})`;
}

const [program, ...options] = process.argv.slice(2);
assert.ok(program, 'name the command that starts the mock; it will be given --port');
const command = [program.includes('/') ? resolve(program) : program, ...options];
const servers = {
  greenroom: await start(command),
  aimock: await start(['node_modules/.bin/llmock', '--fixtures', 'aimock.json', '--chunk-size', '20', '--log-level', 'silent']),
};
assert.equal(servers.greenroom.pieces.length, 20);
assert.deepEqual(servers.greenroom.pieces, servers.aimock.pieces);

// The two take turns, so that other load falls on both. The first round only warms them up.
const all = Object.entries(servers);
const rounds = Array.from({ length: 1 + ROUNDS }, () => all.map(([, server]) => round(server))).slice(1);
console.table(
  all.map(([name, server], index) => ({
    name,
    'requests a second': spread(rounds.map((pair) => pair[index].rate)),
    'CPU µs a request': spread(rounds.map((pair) => pair[index].cpu)),
    'peak MB': peakMegabytes(server).toFixed(1),
  })),
);

const fresh = await start(command);
const growth = [];
for (let requests = 0; requests < 1e6; ) {
  requests += round(fresh, 2).requests;
  growth.push({ requests, 'peak MB': peakMegabytes(fresh).toFixed(1) });
}
console.table(growth);
console.log(`load average: ${loadavg()[0]}`);
