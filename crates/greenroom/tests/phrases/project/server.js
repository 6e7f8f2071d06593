// Serves `pages/` and a few replies. `?delay=MS` holds back any of them.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const TYPES = { html: 'text/html; charset=utf-8', js: 'text/javascript', svg: 'image/svg+xml' };
const notes = [];

createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://site');
  const reply = (status, type, body, headers) => response.writeHead(status, { 'content-type': type, 'cache-control': 'no-store', ...headers }).end(body);
  const json = (status, body, headers) => reply(status, 'application/json', JSON.stringify(body), headers);
  const body = await text(request);
  await sleep(Number(searchParams.get('delay')));
  switch (pathname) {
    case '/api/notes':
      if (request.method === 'GET') return json(200, notes);
      notes.push(JSON.parse(body));
      return json(201, { id: 7, ...notes.at(-1) }, { location: '/api/notes/7' });
    case '/api/broken':
      return json(500, { error: 'out of ink' });
    case '/api/never':
      return;
    case '/api/events':
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: hello\n\n');
    case '/hang-up':
      return request.socket.destroy();
    case '/report':
      return reply(200, 'text/csv', await readFile('files/report.csv'), { 'content-disposition': "attachment; filename*=UTF-8''%E6%8A%A5%E5%91%8A.csv" });
    default:
      return readFile(`pages${pathname}`).then(
        (page) => reply(200, TYPES[pathname.split('.').at(-1)], page),
        () => reply(404, 'text/plain', 'Not found'),
      );
  }
}).listen(process.env.PORT, '127.0.0.1');
