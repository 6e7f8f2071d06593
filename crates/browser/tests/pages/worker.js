// Serves as a dedicated worker, and as a service worker that passes each request on.
self.oninstall = () => self.skipWaiting();
self.onactivate = (event) => event.waitUntil(self.clients.claim());
self.onfetch = (event) => event.respondWith(fetch(event.request));
self.onmessage = async ({ data }) => {
  if (data === 'throw') throw new Error('from a worker');
  self.postMessage(await (await fetch('/echo/200?worker', { method: 'POST', body: data })).text());
};
