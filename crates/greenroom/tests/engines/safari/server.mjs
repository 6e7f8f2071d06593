// An app that knows its own address, its API at another port, and a stranger's at another host.
import { readFileSync } from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const { PORT, API_PORT } = process.env;
const APP = `http://localhost:${PORT}`;

async function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url, APP);
  const { host, origin = APP, cookie = 'none' } = request.headers;
  const send = (status, headers, body) => response.writeHead(status, { 'access-control-allow-origin': APP, 'access-control-allow-credentials': 'true', ...headers }).end(body);
  if (origin !== APP) return send(403);
  switch (pathname) {
    case '/sign-in':
      return send(searchParams.get('back') === `${APP}/back` ? 302 : 400, { location: `${APP}/back`, 'set-cookie': 'id=ann' });
    case '/who':
      return send(200, { 'content-type': 'text/plain' }, `${host} has the cookie ${cookie}`);
    case '/away':
      return send(302, { location: `http://127.0.0.2:${API_PORT}/who` });
    case '/echo':
      return send(200, { 'content-type': 'text/plain' }, `Mine: ${(await text(request)) === APP}`);
    case '/worker.js':
      return send(200, { 'content-type': 'text/javascript' }, `// A comment\n'use strict'; const how = (function () { return this ? 'sloppily' : 'strictly'; })(); fetch('http://127.0.0.2:${API_PORT}/who').then(() => 'Reached ' + how, () => 'Refused').then(postMessage)`);
    case '/bounce':
      return send(200, { 'content-type': 'text/html' }, '<script>location = location.search.slice(1)</script>');
    case '/announce':
      return send(200, { 'content-type': 'text/html' }, '<script>opener.postMessage(0, "*")</script>');
    case '/pause':
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('Step 1');
    case '/length':
      return send(200, { 'content-type': 'text/plain', 'content-length': 6 }, `Sent ${request.headers['content-length']}`);
    case '/breaker.js':
      return send(200, { 'content-type': 'text/javascript' }, `fetch('http://' + location.hostname + ':${API_PORT}/broken').catch(String).then(() => postMessage(0))`);
    case '/broken':
      return send(500);
    default:
      return send(200, { 'content-type': 'text/html' }, readFileSync('page.html', 'utf8').replaceAll('APP', APP).replaceAll('API_PORT', API_PORT));
  }
}

http.createServer(answer).listen(API_PORT, '127.0.0.2');
http.createServer(answer).listen(API_PORT, '127.0.0.1');
http.createServer(answer).listen(PORT, '127.0.0.1');
