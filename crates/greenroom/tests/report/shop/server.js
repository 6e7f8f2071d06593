// Every order fails, and says so in words that would be markup if they were not kept as text.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const MARKUP = '</script><!--<script><button>Planted</button>';

createServer(async (request, response) => {
  console.log(`${request.method} ${request.url} came in`);
  if (request.method === 'GET') {
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    return response.end(readFileSync('index.html'));
  }
  await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'clerk', messages: [{ role: 'user', content: 'Is this order honest?' }] }),
  });
  console.log(`error: logged ${MARKUP}`);
  response.writeHead(500, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ code: 'ledger_locked', message: `answered ${MARKUP}` }));
}).listen(process.env.PORT, '127.0.0.1');
