// The time and the memory of one command, on Linux. A command that fails is no measurement.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

/** @param {string[]} command @param {string} cwd @param {(pid: number) => void} [watch] Called fifty times a second. */
export async function seconds([program, ...options], cwd, watch) {
  const began = performance.now();
  const child = spawn(program, options, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const watching = watch && setInterval(watch, 20, Number(child.pid));
  const [[code], output] = await Promise.all([once(child, 'exit'), text(child.stdout)]);
  clearInterval(watching);
  if (code !== 0) throw new Error(`${[program, ...options].join(' ')} exited with ${code}:\n${output.slice(-3000)}`);
  return (performance.now() - began) / 1000;
}

/** The peak of the proportional set sizes of all its processes but the browser's. @param {string[]} command @param {string} cwd */
export async function megabytes(command, cwd) {
  let peak = 0;
  await seconds(command, cwd, (pid) => (peak = Math.max(peak, kilobytes(pid))));
  return peak / 1024;
}

/** @param {number} pid @returns {number} */
function kilobytes(pid) {
  const read = (/** @type {string} */ name) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  try {
    if (/chrom|headless/.test(read('comm'))) return 0;
    const children = readdirSync(`/proc/${pid}/task`).flatMap((thread) => read(`task/${thread}/children`).match(/\d+/g) ?? []);
    return children.reduce((sum, child) => sum + kilobytes(Number(child)), Number(read('smaps_rollup').match(/^Pss:\s+(\d+)/m)?.[1] ?? 0));
  } catch {
    // It ended meanwhile.
    return 0;
  }
}

/** @param {number[]} numbers */
export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}
