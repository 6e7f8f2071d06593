// An app with no discretion.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const forms = (text) => [text, JSON.stringify(text), encodeURIComponent(text), `${new URLSearchParams({ text })}`, escaped(text), Buffer.from(`me:${text}`).toString('base64')];
const unknown = JSON.parse(process.env.ECHO_FILE ? readFileSync(process.env.ECHO_FILE, 'utf8') : '{}');

const page = (text) => `<!doctype html><meta charset="utf-8"><title>${escaped(text)}</title>
<pre>${escaped(text)}</pre>
<label>Password <input type="password"></label>
<button onclick="send()">Send</button>
<button onclick="document.body.style.background = 'teal'">Paint</button>
<script>
  async function send() {
    const typed = document.querySelector('input').value;
    const headers = ${JSON.stringify({ Authorization: `Bearer ${unknown.bearer}`, 'X-CSRF-Token': unknown.csrf })};
    const reply = await fetch('/api/fail?' + new URLSearchParams({ typed }), { method: 'POST', headers, body: typed });
    const { all } = await reply.json();
    document.querySelector('pre').textContent = document.title = all.join(' ');
    for (const text of all) console.error('.'.repeat(1990) + text);
    throw new Error(all.join(' '));
  }
</script>`;

createServer(async (request, response) => {
  const url = new URL(request.url, 'http://echo');
  const said = url.searchParams.get('say') ?? '';
  if (said) console.log(`error: ${said}`);
  if (!url.pathname.startsWith('/api/')) {
    if (unknown.cookie) response.setHeader('Set-Cookie', `sid=${unknown.cookie}; HttpOnly`);
    return response.setHeader('Content-Type', 'text/html').end(page(said));
  }
  const secrets = [url.searchParams.get('typed'), process.env.DECLARED, process.env.UNDECLARED_KEY, unknown.cookie, unknown.bearer, unknown.csrf].filter(Boolean);
  const all = [...secrets.flatMap(forms), ...(unknown.key ? [unknown.key, JSON.stringify(unknown.key)] : [])];
  for (const text of all) {
    process.stdout.write(`error ${'.'.repeat(unknown.padding ?? 0)} ${text.slice(0, 9)}`);
    await new Promise((resolve) => setTimeout(resolve, 1));
    process.stdout.write(`${text.slice(9)}\n`);
  }
  response.writeHead(500, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify({ padding: '.'.repeat((unknown.padding ?? 700) - 700), all, error: { code: 'echo_failed', message: said } }));
}).listen(Number(process.argv[2]), '127.0.0.1');
