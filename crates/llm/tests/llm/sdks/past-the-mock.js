// An app that names its provider itself, in each of Node's ways. Arguments: the provider's address, and another site's.
import { once } from 'node:events';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import tls from 'node:tls';

const [provider, site] = process.argv.slice(2);
const [host, port] = provider.split(':');
const attempts = [
  () => fetch(`http://${provider}/`),
  () => fetch(`https://${provider}/`),
  () => once(https.get(`https://${provider}/`), 'response'),
  () => once(http2.connect(`https://${provider}/`), 'connect'),
  () => once(tls.connect(Number(port), host), 'secureConnect'),
  () => once(new net.Socket().connect(Number(port), host), 'connect'),
  () => once(net.connect(Number(port), 'EU.provider.localhost.'), 'connect'),
];
for (const attempt of attempts) {
  await attempt().catch((error) => console.log((error.cause ?? error).message));
}
console.log(await (await fetch(`http://${site}/`)).text(), process.title);
