// An attempt's clock: a lane for each kind of activity, a slider across them, and the controls of a video.

import { h } from './dom.js';
import { bar } from './parts.js';
import { duration } from './words.js';

/** @import { Happening } from './activity.js' */
/** @import { Attempt } from './shapes.d.ts' */

/**
 * @param {Attempt} attempt
 * @param {Happening[]} all
 * @param {boolean} canPlay
 * @param {(time: number) => void} seek
 */
export function player(attempt, all, canPlay, seek) {
  const end = attempt.elapsed;
  const slider = h('input', { type: 'range', 'aria-label': 'Time', min: 0, max: end, input: scrub, keydown: nudge });
  const reading = h('span', 'reading faint');
  const play = h('button', { class: 'play', click: () => (ticket ? pause() : start()) }, 'Play');
  const speeds = [0.1, 0.25, 0.5, 1, 2, 4].map((value) => h('option', { value, selected: value === 1 }, `${value}×`));
  const speed = h('select', { 'aria-label': 'Speed' }, speeds);
  let [now, ticket] = [0, 0];

  /** @param {number} time */
  function moveTo(time) {
    now = Math.max(0, Math.min(time, end));
    slider.value = String(Math.round(now));
    reading.textContent = slider.ariaValueText = `${duration(Math.round(now))} of ${duration(end)}`;
  }
  function scrub() {
    pause();
    moveTo(slider.valueAsNumber);
    seek(now);
  }
  /** @param {KeyboardEvent} event A millisecond at a time would be of no use. */
  function nudge({ key }) {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[key] ?? 0;
    slider.valueAsNumber += direction * Math.floor(Math.min(end / 50, 100));
    if (direction) scrub();
  }
  function pause() {
    cancelAnimationFrame(ticket);
    [ticket, play.textContent] = [0, 'Play'];
  }
  function start() {
    // The report opens at the last step, from where there is little to see.
    const [, began = 0, elapsed = 0] = attempt.steps.at(-1) ?? [];
    if (now >= began + elapsed - 1) moveTo(0);
    play.textContent = 'Pause';
    let last = performance.now();
    ticket = requestAnimationFrame(function tick(time) {
      moveTo(now + Math.max(0, time - last) * Number(speed.value));
      last = time;
      seek(now);
      if (now < end && play.isConnected) ticket = requestAnimationFrame(tick);
      else pause();
    });
  }

  const steps = attempt.steps.map(([, at, elapsed, passed]) => bar(at, elapsed, end, passed ? 'good' : 'bad'));
  const lanes = new Map([['Steps', steps]]);
  // What went wrong is drawn last, and so on top.
  for (const { lane, at, elapsed = 0, tone } of all.toSorted(
    (one, other) => Number(one.tone === 'bad') - Number(other.tone === 'bad'),
  )) {
    if (at === undefined) continue;
    if (!lanes.has(lane)) lanes.set(lane, []);
    lanes.get(lane)?.push(bar(at, elapsed, end, tone));
  }
  const names = h(
    'div',
    { class: 'names faint', 'aria-hidden': 'true' },
    [...lanes.keys()].map((name) => h('span', {}, name)),
  );
  const tracks = h(
    'div',
    'tracks',
    [...lanes.values()].map((bars) => h('div', 'track', bars)),
    slider,
  );
  const element = h(
    'div',
    'player',
    h('div', 'lanes', names, tracks),
    h('div', 'controls', canPlay && [play, speed], reading),
  );
  return { element, moveTo, pause };
}
