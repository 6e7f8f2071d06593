// Serves pages/ over HTTP and HTTPS, with a few replies that a proxy could get wrong.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { gzipSync } from 'node:zlib';

const json = { 'content-type': 'application/json' };
const html = { 'content-type': 'text/html' };

function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url, 'http://site');
  const send = (status, headers, body) => response.writeHead(status, headers).end(body);
  switch (pathname) {
    case '/':
      return send(200, { ...html, 'content-encoding': 'gzip' }, gzipSync(readFileSync('pages/index.html')));
    case '/frames':
      return send(200, { 'content-type': 'text/html; charset=utf-8' }, readFileSync('pages/frames.html'));
    case '/strict':
      return send(200, { ...html, 'content-security-policy': "default-src 'none'; script-src 'nonce-a' 'strict-dynamic'" }, readFileSync('pages/strict.html'));
    case '/worker.js':
      return send(200, { 'content-type': 'text/javascript' }, "Promise.reject(new Error('from the worker')); setTimeout(postMessage, 300, 0)");
    case '/api/notes':
      // A browser that asks again gets a 304, which the contract does not have.
      return request.headers['if-none-match'] ? send(304, {}) : send(200, { ...json, etag: '"a"', 'cache-control': 'no-cache' }, '{"count":1}');
    case '/api/drifted':
      return send(200, json, '{"count":"one"}');
    case '/broken':
      return send(500, json, '{"error":"the disk is full"}');
    case '/events':
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: an event\n\n');
    case '/report':
      return send(200, { 'content-disposition': "attachment; filename*=UTF-8''%E6%8A%A5%E5%91%8A.csv" }, 'a,b');
    case '/private/sign-in':
      return send(200, { 'set-cookie': `id=session-token-of-${searchParams.get('user')}; HttpOnly; Path=/private` });
    case '/private/me':
      return send(200, {}, request.headers.cookie?.match(/of-(\w+)/)?.[1] ?? 'nobody');
    default:
      return send(404, {});
  }
}

function greet(request, socket) {
  const accept = createHash('sha1').update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  socket.on('error', () => {});
  socket.write(`HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`);
  socket.write(Buffer.from('\x81\x09a message', 'latin1'));
}

const tls = { key: readFileSync('key.pem'), cert: readFileSync('certificate.pem') };
https.createServer(tls, answer).on('upgrade', greet).listen(process.env.TLS_PORT, '127.0.0.1');
http.createServer(answer).on('upgrade', greet).listen(process.env.PORT, '127.0.0.1');
