// A clock that runs on as usual, but can be set and moved forward. Runs beside the app, only in contexts that ask for it.

/** @typedef {{ due: number, period?: number, round: number, real?: number, fire: () => void }} Timer */

/** A timer that repeats or re-arms itself fires this often in one advance, and then skips to the end. */
const MOST_ROUNDS = 1000;
/** The browser's own least delay for timers that repeat. */
const SHORTEST_PERIOD = 4;

const RealDate = Date;
const realNow = Date.now;
const realTicks = performance.now.bind(performance);
const { setTimeout: startReal, clearTimeout: stopReal, requestAnimationFrame: requestReal } = window;

/** Timers that began before this script cannot be reached. */
const cameLate = document.readyState !== 'loading' && location.href !== 'about:blank';

/** How far the date is from the real one. */
let offset = 0;
/** How far this document has been advanced, which is all that timers and `performance.now` feel. */
let skipped = 0;
/** @type {Map<number, Timer>} */
const waiting = new Map();
/** Out of the way of the browser's own ids. */
let lastId = 2 ** 30;
/** While advancing: where it ends, and the round of the timer that fired last. @type {{ end: number, round: number } | undefined} */
let advancing;

const date = () => realNow() + Math.round(offset);
const ticks = () => realTicks() + skipped;

/** @param {number} id @param {Timer} timer */
function arm(id, timer) {
  if (timer.real) stopReal(timer.real);
  timer.real = advancing ? undefined : startReal(() => ring(id, timer), Math.max(0, Math.ceil(timer.due - ticks())));
}

/** @param {number} id @param {number} delay @param {Omit<Timer, 'due' | 'round'>} what */
function schedule(id, delay, what) {
  const round = advancing ? advancing.round + 1 : 0;
  const from = advancing && round >= MOST_ROUNDS ? advancing.end + 1 : ticks();
  const timer = { ...what, real: undefined, due: from + delay, round };
  waiting.set(id, timer);
  arm(id, timer);
}

/** @param {number} id @param {Timer} timer */
function ring(id, timer) {
  waiting.delete(id);
  if (timer.period) schedule(id, timer.period, timer);
  timer.fire();
}

/** Each timer sees the time that it was due at, and the promises that it resolves run before the next. @param {number} to The offset to end at. */
async function advance(to) {
  const skipTo = (/** @type {number} */ end) => {
    const step = Math.max(0, Math.min(end - ticks(), to - offset));
    offset += step;
    skipped += step;
  };
  const { port1, port2 } = new MessageChannel();
  advancing = { end: ticks() + to - offset, round: 0 };
  for (const [id, timer] of waiting) arm(id, Object.assign(timer, { round: 0 }));
  while (waiting.size) {
    const [id, timer] = [...waiting].reduce((first, other) => (other[1].due < first[1].due ? other : first));
    if (timer.due > advancing.end) break;
    skipTo(timer.due);
    advancing.round = timer.round;
    try {
      ring(id, timer);
    } catch (error) {
      reportError(error);
    }
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  }
  skipTo(Infinity);
  advancing = undefined;
  for (const [id, timer] of waiting) arm(id, timer);
}

/** @param {boolean} repeats */
function starter(repeats) {
  return (/** @type {TimerHandler} */ callback, /** @type {unknown} */ delay, /** @type {unknown[]} */ ...given) => {
    const wait = Math.max(Number(delay) | 0, repeats ? SHORTEST_PERIOD : 0);
    const fire = () => (typeof callback === 'function' ? callback.apply(window, given) : startReal(callback));
    schedule(++lastId, wait, { fire, period: repeats ? wait : undefined });
    return lastId;
  };
}

/** @param {unknown} id */
function stop(id) {
  stopReal(waiting.get(Number(id))?.real ?? Number(id));
  waiting.delete(Number(id));
}

function replaceDates() {
  RealDate.now = date;
  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (_, given, made) => Reflect.construct(RealDate, given.length ? given : [date()], made),
    apply: () => new RealDate(date()).toString(),
  });
  const formats = Intl.DateTimeFormat.prototype;
  const { format, formatToParts } = Object.getOwnPropertyDescriptors(formats);
  Object.defineProperty(formats, 'format', {
    get() {
      /** @type {any} */
      const real = format.get?.call(this);
      return (when = date()) => real(when);
    },
  });
  formats.formatToParts = function (when = date()) {
    return formatToParts.value?.call(this, when) ?? [];
  };
  const { Now, Instant } = Reflect.get(window, 'Temporal') ?? {};
  if (!Now) return;
  Now.instant = () => Instant.fromEpochMilliseconds(date());
  Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
  for (const part of ['Date', 'Time', 'DateTime']) {
    Now[`plain${part}ISO`] = (/** @type {unknown} */ zone) => Now.zonedDateTimeISO(zone)[`toPlain${part}`]();
  }
}

// A pop-up's first window is kept for its first document, and gets this script again.
if (!Object.hasOwn(performance, 'now')) {
  replaceDates();
  performance.now = ticks;
  Object.assign(window, {
    setTimeout: starter(false),
    setInterval: starter(true),
    clearTimeout: stop,
    clearInterval: stop,
    requestAnimationFrame: (/** @type {FrameRequestCallback} */ draw) => requestReal((at) => draw(at + skipped)),
  });
  const detailOf = (/** @type {Event} */ event) => /** @type {CustomEvent<number>} */ (event).detail;
  performance.addEventListener('greenroom:set-clock', (event) => (offset = detailOf(event)));
  performance.addEventListener('greenroom:advance-clock', async (event) => {
    if (cameLate) return;
    event.preventDefault();
    await advance(detailOf(event));
    performance.dispatchEvent(new Event('greenroom:advanced'));
  });
}
