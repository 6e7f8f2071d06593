// Stands in for safaridriver: WebKitGTK behind its command line, with no proxy and one session at a time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const KNOWN = ['acceptInsecureCerts', 'pageLoadStrategy', 'timeouts', 'unhandledPromptBehavior'];

async function startWebKit() {
  const display = spawn('Xvfb', '-displayfd 1 -screen 0 1400x1000x24 -nolisten tcp -nolisten unix -noreset'.split(' '));
  const [number] = await once(display.stdout, 'data');
  const free = http.createServer().listen(0, '127.0.0.1');
  await once(free, 'listening');
  const { port } = free.address();
  await once(free.close(), 'close');
  const env = { ...process.env, DISPLAY: `:${Number(number)}`, LC_ALL: 'C', DBUS_SESSION_BUS_ADDRESS: 'disabled:', NO_AT_BRIDGE: '1', WEBKIT_SKIA_ENABLE_CPU_RENDERING: '1' };
  spawn('WebKitWebDriver', [`--port=${port}`], { env, stdio: 'inherit' });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/status`).catch(() => {}))) await new Promise((resolve) => setTimeout(resolve, 20));
  return url;
}

let isPaired = false;

function refusal(wanted) {
  const unknown = Object.keys(wanted).find((name) => !KNOWN.includes(name));
  if (unknown) return `Capability '${unknown}' could not be honored.`;
  if (process.env.REMOTE_AUTOMATION === 'off') return "You must enable 'Allow remote automation' in the Developer section of Safari Settings.";
  if (isPaired) return 'The Safari instance is already paired with another WebDriver session.';
  isPaired = true;
}

startWebKit().then((webkit) => {
  const server = http.createServer(async (request, response) => {
    const { method, url } = request;
    const body = await text(request);
    const message = url === '/session' && refusal(JSON.parse(body).capabilities.alwaysMatch);
    if (message) return response.writeHead(500).end(JSON.stringify({ value: { error: 'session not created', message } }));
    const reply = await fetch(webkit + url, { method, body: body || undefined });
    if (method === 'DELETE' && /^\/session\/[^/]+$/.test(url)) isPaired = false;
    response.writeHead(reply.status).end(await reply.text());
  });
  server.listen(process.argv[process.argv.indexOf('--port') + 1], '127.0.0.1');
});
