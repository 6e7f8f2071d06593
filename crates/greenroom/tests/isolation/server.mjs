// Serves the page on two origins, and replies that a browser might remember.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const [own, other] = process.argv.slice(2);
const FOR_LONG = 'max-age=3600';
let round = 0;

function answer(request, response) {
  const { pathname } = new URL(request.url, 'http://any');
  const send = (headers, body = '', status = 200) => response.writeHead(status, headers).end(body);
  const script = (body, cache = 'no-store') => send({ 'Content-Type': 'text/javascript', 'Cache-Control': cache }, body);
  const cookie = { 'Set-Cookie': 'left=over; HttpOnly', 'Access-Control-Allow-Origin': request.headers.origin ?? '*', 'Access-Control-Allow-Credentials': 'true' };
  switch (pathname) {
    case '/next': return send({}, String(++round));
    case '/cached': return send({ 'Cache-Control': FOR_LONG }, String(round));
    case '/validated': return send({ ETag: '"same"' }, String(round));
    case '/moved': return send({ Location: `/round/${round}` }, '', 301);
    case '/mine.js': return script(`globalThis.mine = ${round}`, `private, ${FOR_LONG}`);
    case '/worker.js': return script('onfetch = () => {}; let count = 0; onconnect = ({ ports }) => ports[0].postMessage(count++);');
    case '/set-cookie': return send(cookie);
    case '/late-cookie': return setTimeout(send, 700, cookie);
    case '/cookies': return send({ ...cookie, 'Set-Cookie': [] }, request.headers.cookie);
    case '/guarded': return request.headers.authorization ? send({}, 'in') : send({ 'WWW-Authenticate': 'Basic' }, '', 401);
    case '/credentials': return send({}, request.headers.authorization);
    case '/leaks.js': return script(`const OTHER = 'http://127.0.0.1:${other}';\n${readFileSync('leaks.js')}`);
    case '/': return send({ 'Content-Type': 'text/html' }, '<!doctype html><body><script type="module" src="/leaks.js"></script>');
    default: return send({ 'Content-Type': 'text/html' }, pathname);
  }
}

for (const port of [other, own]) createServer(answer).listen(Number(port), '127.0.0.1');
