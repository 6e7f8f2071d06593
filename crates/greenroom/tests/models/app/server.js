// An app that swallows whatever goes wrong with its model, and never runs a tool.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

async function ask(content) {
  const tools = [{ type: 'function', function: { name: 'forecast' } }];
  const body = JSON.stringify({ model: 'mock-1', tools, messages: [{ role: 'user', content }] });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: 'POST', body });
  return (await response.json()).choices[0].message.content;
}

let queued;
const routes = {
  '/ask': ({ text }) => ask(text),
  '/begin': ({ text }) => void ask(text).catch(() => {}),
  '/queue': ({ text }) => void (queued = text),
  '/flush': () => ask(queued),
  '/fetch': async ({ url }) => (await fetch(url)).text(),
  '/env': ({ name }) => process.env[name],
};

createServer(async (request, response) => {
  const answer = await json(request)
    .then(routes[request.url])
    .catch(() => 'Sorry');
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ answer: answer ?? null }));
}).listen(process.env.PORT, '127.0.0.1');
