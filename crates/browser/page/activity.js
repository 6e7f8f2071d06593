// Follows the app's timers and requests, each back to the moment that set it off. It runs in the app's world.
//
// Work that follows from other work inherits its `origin`. So a poll keeps the origin of the page's load, and is
// told from what the last click caused. Work whose cause is unknown counts as new, which errs towards waiting.

/** @typedef {Unfinished & { root: boolean, expires?: number, answer?: Answer }} Work */
/** What comes back on a socket or an event stream. @typedef {Work & { expires: number, limit: number }} Answer */

/** Longer timers are not waited for, and work that repeats itself is followed for this long. */
const SECOND = 1000;
/** An answer that never falls silent is followed for this long. */
const LONGEST_ANSWER = 3 * SECOND;
/** The origin of work that is never waited for. */
const BACKGROUND = -1;
/** How many promise reactions after a callback are taken to follow from it. */
const REACTIONS = 32;

const { now } = Date;
const { stringify } = JSON;
const clock = performance;
const later = queueMicrotask.bind(window);

/** @type {Set<Work>} */
const unfinishedWork = new Set();
/** The request that a response, a stream, a reader or an XHR belongs to. @type {WeakMap<object, Work>} */
const owners = new WeakMap();
/** Since the last input: how each piece of work has repeated. @type {Map<string, { began: number, last: number, count: number }>} */
const streaks = new Map();
/** Since the last input: what has been requested, queries aside. */
const endpoints = new Set();

/** @type {Work | undefined} */
let running;
let turn = 0;
/** When the user last did something. */
let acted = Infinity;

/** Makes `work` the cause of what the rest of this task begins. @param {Work} work */
function resume(work) {
  running = work;
  const mine = ++turn;
  let left = REACTIONS;
  const count = () => {
    if (turn !== mine) return;
    if (left--) later(count);
    else running = undefined;
  };
  later(count);
}

/** Whether this has been happening over and over for a second. @param {string} site */
function isLoop(site) {
  const at = now();
  let streak = streaks.get(site);
  if (streaks.size > 1000) streaks.clear();
  if (!streak || at - streak.last > 2 * SECOND) streaks.set(site, (streak = { began: at, last: at, count: 0 }));
  streak.last = at;
  return ++streak.count > 2 && at - streak.began >= SECOND;
}

/** @param {() => string} [site] What tells this work from other work. @returns {Work} */
function begin(site) {
  const cause = running ?? owners.get(window.event?.target ?? window);
  const origin = cause?.origin ?? now();
  const work = { origin: origin === BACKGROUND || (site && isLoop(site())) ? BACKGROUND : origin, root: !cause };
  unfinishedWork.add(work);
  return work;
}

/** @param {string} method @param {unknown} target */
function beginRequest(method, target) {
  const url = (URL.parse(String(target), document.baseURI)?.href ?? String(target)).split('#')[0];
  const request = `${method.toUpperCase()} ${url}`;
  const [endpoint] = request.split('?');
  // A request for something new is progress, however alike the timers between such requests are.
  if (!endpoints.has(endpoint)) streaks.clear();
  endpoints.add(endpoint);
  // Long numbers are timestamps that keep a poll out of the cache.
  return Object.assign(begin(() => request.replace(/\d{6,}/g, '')), { request });
}

/** @param {Work | undefined} work */
function finish(work) {
  if (work && unfinishedWork.delete(work) && work.origin !== BACKGROUND && !work.expires) {
    clock.dispatchEvent(new Event('greenroom:finished'));
  }
}

/** @param {Work} work @param {Promise<any>} promise @param {(value: any) => void} [seen] */
function follow(work, promise, seen) {
  const end = () => {
    resume(work);
    finish(work);
  };
  return promise.then(
    (value) => {
      seen?.(value);
      end();
      return value;
    },
    (error) => {
      end();
      throw error;
    },
  );
}

/**
 * A socket or an event stream may stay open for ever, so an answer on it is over after a second of silence.
 * Only what the user set off is answered: a page that merely subscribes has settled.
 * @param {Work} cause @returns {Answer}
 */
function awaitAnswer({ origin, request }) {
  const answer = { origin, request, root: false, expires: now() + SECOND, limit: now() + LONGEST_ANSWER };
  if (origin >= acted) unfinishedWork.add(answer);
  return answer;
}

/** @param {Answer | undefined} answer @returns {boolean} Whether it was still awaited. */
function prolong(answer) {
  if (!answer || !unfinishedWork.has(answer) || answer.expires <= now()) return false;
  answer.expires = Math.min(now() + SECOND, answer.limit);
  return true;
}

/** @param {string | null} type */
const isEventStream = (type) => !!type?.startsWith('text/event-stream');

/**
 * A proxy keeps the function's name and length, and still looks native.
 * @param {any} holder @param {PropertyKey} name @param {(call: () => any, args: any[], self: any) => any} around
 */
function wrap(holder, name, around) {
  const property = Object.getOwnPropertyDescriptor(holder, name);
  if (!property) return;
  const part = property.get ? 'get' : 'value';
  property[part] = new Proxy(property[part], {
    apply: (native, self, args) => around(() => Reflect.apply(native, self, args), args, self),
  });
  Object.defineProperty(holder, name, property);
}

/** @param {string} start @param {string[]} cancels @param {Map<number, Work>} pending */
function followTimers(start, cancels, pending) {
  const site = () => new Error().stack ?? '';
  wrap(window, start, (call, args) => {
    const [callback, delay] = args;
    if (typeof callback !== 'function') return call();
    const isFrame = start === 'requestAnimationFrame';
    // Only the first frames of an animation are waited for, and not for long, since a hidden page gets none.
    const unawaited = isFrame ? !!running?.expires && !running.root : Number(delay) >= SECOND;
    let work = begin(isFrame || unawaited ? undefined : site);
    if (isFrame) work.expires = now() + 100;
    if (start === 'setInterval') work.root = false;
    if (unawaited) unfinishedWork.delete(work);
    args[0] = function (/** @type {unknown[]} */ ...given) {
      const fired = work;
      resume(fired);
      pending.delete(id);
      if (start === 'setInterval' && !unawaited) pending.set(id, (work = begin(() => `interval ${id}`)));
      finish(fired);
      return Reflect.apply(callback, this, given);
    };
    const id = call();
    pending.set(id, work);
    return id;
  });
  for (const cancel of cancels) {
    wrap(window, cancel, (call, [id]) => {
      finish(pending.get(Number(id)));
      pending.delete(Number(id));
      return call();
    });
  }
}

function followFetch() {
  wrap(window, 'fetch', (call, [input, options]) => {
    const given = input instanceof Request ? input : { method: 'GET', url: input };
    const work = beginRequest(String(options?.method ?? given.method), given.url);
    return follow(work, call(), (response) => {
      const body = isEventStream(response.headers.get('content-type')) ? { ...work, origin: BACKGROUND, answer: awaitAnswer(work) } : work;
      owners.set(response, body);
      // An error's body is evidence, and the browser has none to give until something has read it.
      if (response.status >= 400 && body === work) response.clone().arrayBuffer().catch(() => {});
    });
  });
  /** @type {Parameters<typeof wrap>[2]} */
  const handOn = (call, _, self) => {
    const [result, owner] = [call(), owners.get(self)];
    if (owner && result) [result].flat().forEach((part) => owners.set(part, owner));
    return result;
  };
  /** @type {Parameters<typeof wrap>[2]} */
  const read = (call, _, self) => {
    const [result, owner] = [call(), owners.get(self)];
    if (!owner) return result;
    const work = { ...owner };
    unfinishedWork.add(work);
    return follow(work, result, (piece) => {
      // What the app does with a piece of an answer is waited for, too.
      if (work.answer && prolong(work.answer)) work.origin = work.answer.origin;
      if (piece?.done !== false) finish(work.answer);
    });
  };
  const stream = ReadableStream.prototype;
  for (const name of ['body', 'clone']) wrap(Response.prototype, name, handOn);
  for (const name of ['getReader', 'pipeThrough', 'tee', 'values', Symbol.asyncIterator]) wrap(stream, name, handOn);
  for (const name of ['json', 'text', 'blob', 'bytes', 'arrayBuffer', 'formData']) wrap(Response.prototype, name, read);
  wrap(stream, 'pipeTo', read);
  wrap(ReadableStreamDefaultReader.prototype, 'read', read);
  // WebKit's streams cannot be iterated.
  if ('values' in ReadableStream.prototype) wrap(Object.getPrototypeOf(Reflect.apply(Reflect.get(stream, 'values'), new ReadableStream(), [])), 'next', read);
}

function followXhr() {
  /** @type {WeakMap<XMLHttpRequest, [string, unknown]>} */
  const opened = new WeakMap();
  wrap(XMLHttpRequest.prototype, 'open', (call, [method, url], xhr) => {
    finish(owners.get(xhr));
    opened.set(xhr, [String(method), url]);
    return call();
  });
  wrap(XMLHttpRequest.prototype, 'send', (call, _, /** @type {XMLHttpRequest} */ xhr) => {
    const target = opened.get(xhr);
    call();
    // A synchronous request is over by now.
    if (!target || xhr.readyState !== XMLHttpRequest.OPENED) return;
    const work = beginRequest(...target);
    owners.set(xhr, work);
    xhr.addEventListener('readystatechange', () => {
      if (xhr.readyState === XMLHttpRequest.DONE) {
        finish(work.answer);
        finish(work);
      } else if (isEventStream(xhr.getResponseHeader('content-type'))) {
        prolong((work.answer ??= awaitAnswer(work)));
        finish(work);
      }
    });
  });
}

function followChannels() {
  /** @type {WeakMap<WebSocket | EventSource, Answer>} */
  const answers = new WeakMap();
  /** @param {WebSocket | EventSource} channel @param {string} last The event after which nothing comes. */
  const listen = (channel, last) => {
    const earlier = answers.get(channel);
    // One answer for each input, or a socket that acknowledges every message would never settle.
    if (earlier && earlier.origin >= acted) return void prolong(earlier);
    const cause = beginRequest('GET', channel.url);
    unfinishedWork.delete(cause);
    if (earlier && cause.origin < acted) return;
    finish(earlier);
    answers.set(channel, awaitAnswer(cause));
    if (earlier) return;
    for (const type of ['open', 'message']) channel.addEventListener(type, () => prolong(answers.get(channel)));
    channel.addEventListener(last, () => finish(answers.get(channel)));
  };
  wrap(WebSocket.prototype, 'send', (call, _, socket) => {
    call();
    if (socket.readyState === WebSocket.OPEN) listen(socket, 'close');
  });
  window.EventSource = new Proxy(EventSource, {
    construct(native, args, target) {
      const source = Reflect.construct(native, args, target);
      listen(source, 'error');
      return source;
    },
  });
  // Events with a name of their own reach only the listeners for that name.
  wrap(MessageEvent.prototype, 'data', (call, _, event) => {
    prolong(answers.get(event.target));
    return call();
  });
  wrap(EventSource.prototype, 'close', (call, _, source) => {
    finish(answers.get(source));
    return call();
  });
}

/** @param {Event} event */
function onInput(event) {
  if (!event.isTrusted) return;
  acted = now();
  streaks.clear();
  endpoints.clear();
  // A debounce that earlier input began now waits on behalf of this input.
  for (const work of unfinishedWork) {
    if (work.root && !work.request && work.origin !== BACKGROUND) work.origin = now();
  }
}

const timers = new Map();
followTimers('setTimeout', ['clearTimeout', 'clearInterval'], timers);
followTimers('setInterval', [], timers);
followTimers('requestAnimationFrame', ['cancelAnimationFrame'], new Map());
followFetch();
followXhr();
followChannels();
// Choosing a file or an option is the one input that may come with no pointer and no key.
addEventListener('change', (event) => {
  if (/** @type {Element} */ (event.target).matches?.('select, [type=file]')) acted = now();
}, true);
for (const type of ['pointerdown', 'keydown', 'beforeinput']) addEventListener(type, onInput, true);
clock.addEventListener('greenroom:ask', () => {
  for (const work of unfinishedWork) {
    if (work.expires && work.expires <= now()) unfinishedWork.delete(work);
  }
  clock.dispatchEvent(new CustomEvent('greenroom:unfinished', { detail: stringify([...unfinishedWork]) }));
});
