// The API and the files of Board, a small task list. Usage: node server.js PORT BUNDLE
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const [port, path] = process.argv.slice(2);
const bundle = readFileSync(path);
const script = `/assets/${createHash('sha1').update(bundle).digest('hex')}.js`;
const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Board</title><link rel="icon" href="data:,">
<div id="root"></div><script type="module" src="${script}"></script>`;

/** @type {Map<string, import('./app.jsx').Task[]>} */
const boards = new Map();

createServer(async (request, response) => {
  const [, first, board, id] = String(request.url).split('/');
  if (request.url === script) {
    response.writeHead(200, { 'Content-Type': 'text/javascript', 'Cache-Control': 'public, max-age=31536000, immutable' });
    return response.end(bundle);
  }
  if (first !== 'api') return response.setHeader('Content-Type', 'text/html').end(page);
  const tasks = boards.get(board) ?? ['Water the plants', 'Book the hall', 'Order paper'].map((title, id) => ({ id, title, priority: 'Low', done: false }));
  boards.set(board, tasks);
  if (request.method === 'PUT') tasks[Number(id)] = /** @type {import('./app.jsx').Task} */ (await json(request));
  response.setHeader('Content-Type', 'application/json').end(JSON.stringify(tasks));
}).listen(Number(port), '127.0.0.1');
