// `?leave=KIND` leaves something of that kind behind, and `?seek=KIND` says whether any is found.
/* global OTHER */
const text = async (url, options) => (await fetch(url, options)).text();
const event = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));
const pause = () => new Promise((resolve) => setTimeout(resolve, 900));
const add = (tag, src) => document.body.appendChild(Object.assign(document.createElement(tag), { src }));
const framed = (query) => (add('iframe', `${OTHER}/?${query}`), event(window, 'message').then(({ data }) => data));
const shared = () => {
  const { port } = new SharedWorker('/worker.js');
  port.start();
  return event(port, 'message').then(({ data }) => data);
};
const lateCookie = async () => (await pause(), text('/cookies'));
const isStale = async (read) => {
  const round = await text('/next', { cache: 'no-store' });
  return !String(await read()).endsWith(round);
};
const cache = (read) => [() => isStale(read), () => isStale(read)];
const isHovered = async () => {
  const where = Object.assign(add('div'), { textContent: 'Where the button was' });
  await pause();
  return where.matches(':hover');
};
const byStep = () => {};

/** How each is left, and how it is found. */
const KINDS = {
  cookie: [() => fetch('/set-cookie'), () => text('/cookies')],
  'foreign-cookie': [() => fetch(`${OTHER}/set-cookie`, { credentials: 'include' }), () => text(`${OTHER}/cookies`, { credentials: 'include' })],
  localStorage: [() => (localStorage.left = 1), () => localStorage.length],
  sessionStorage: [() => (sessionStorage.left = 1), () => sessionStorage.length],
  'framed-storage': [() => framed('leave=localStorage'), () => framed('seek=localStorage')],
  indexedDB: [() => event(indexedDB.open('left'), 'success'), async () => (await indexedDB.databases()).length],
  caches: [() => caches.open('left'), () => caches.has('left')],
  opfs: [
    async () => (await navigator.storage.getDirectory()).getFileHandle('left', { create: true }),
    async () => !(await (await navigator.storage.getDirectory()).keys().next()).done,
  ],
  bucket: [() => navigator.storageBuckets.open('left'), async () => (await navigator.storageBuckets.keys()).length],
  lock: [() => new Promise((held) => navigator.locks.request('left', () => new Promise(held))), async () => (await navigator.locks.query()).held.length],
  'service-worker': [() => navigator.serviceWorker.register('/worker.js'), () => navigator.serviceWorker.getRegistration()],
  'shared-worker': [shared, shared],
  'cached-reply': cache(() => text('/cached')),
  'forced-cache': cache(() => text('/validated', { cache: 'force-cache' })),
  redirect: cache(() => text('/moved')),
  'private-script': cache(() => event(add('script', '/mine.js'), 'load').then(() => globalThis.mine)),
  'http-auth': [
    () => {
      const request = new XMLHttpRequest();
      request.open('GET', '/guarded', true, 'user', 'password');
      request.send();
      return event(request, 'load');
    },
    () => text('/credentials'),
  ],
  history: [() => history.pushState(null, '', '#further'), () => history.length > 2 || document.referrer || navigation.entries().length > 1],
  name: [() => (window.name = 'left'), () => window.name],
  timer: [() => void setTimeout(() => setInterval(() => (localStorage.left = sessionStorage.left = document.cookie = 'a=b')), 0), async () => localStorage.length + sessionStorage.length + document.cookie.length],
  request: [() => void setTimeout(() => fetch('/late-cookie', { keepalive: true }), 0), lateCookie],
  beacon: [() => addEventListener('pagehide', () => ((localStorage.left = 1), navigator.sendBeacon('/late-cookie'))), async () => (await lateCookie()) || localStorage.length],
  pointer: [byStep, isHovered],
  permission: [byStep, async () => (await navigator.permissions.query({ name: 'clipboard-read' })).state === 'granted'],
  viewport: [byStep, () => innerWidth !== 1280],
  scheme: [byStep, () => matchMedia('(prefers-color-scheme: dark)').matches],
  locale: [byStep, () => navigator.language === 'zh-CN'],
  zone: [byStep, () => new Intl.DateTimeFormat().resolvedOptions().timeZone === 'Pacific/Chatham'],
  clock: [byStep, () => new Date().getFullYear() === 1999],
  offline: [byStep, () => !navigator.onLine],
};

const [[verb, kind]] = new URLSearchParams(location.search);
const found = await KINDS[kind][verb === 'leave' ? 0 : 1]();
parent.postMessage(verb === 'seek' && !!found, '*');
document.body.append(Object.assign(document.createElement('button'), { textContent: verb === 'leave' ? 'Left' : found ? 'Found' : 'Nothing' }));
