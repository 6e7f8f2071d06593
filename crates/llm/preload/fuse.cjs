// Preloaded into Node, whose own clients ignore the proxy variables: refuses connections to real model providers.
'use strict';

const { readFileSync } = require('node:fs');
const net = require('node:net');
const { join } = require('node:path');

/** @type {{ port: number, blocked: string }} */
const settings = JSON.parse(readFileSync(join(__dirname, 'fuse.json'), 'utf8'));
const blocked = new RegExp(settings.blocked);
const connect = net.Socket.prototype.connect;

/**
 * Options under which the connection fails, and no name is looked up. It fails only once the mock has been told, since
 * the app may exit on the error.
 * @param {string} host
 * @param {number} port
 * @returns {net.TcpSocketConnectOpts}
 */
function refusal(host, port) {
  const message = `Greenroom: the fuse stopped a call to the real provider ${host}`;
  const address = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    port,
    // Node would not call `lookup` for an IP address.
    host: 'refused.invalid',
    lookup(_host, _options, done) {
      const mock = new net.Socket();
      connect.apply(mock, /** @type {any} */ ([settings.port, '127.0.0.1']));
      mock.write(`CONNECT ${address} HTTP/1.1\r\nHost: ${address}\r\n\r\n`);
      mock.on('data', () => mock.destroy()).on('error', () => {});
      mock.on('close', () => done(Object.assign(new Error(message), { code: 'ECONNREFUSED' }), ''));
    },
  };
}

// Every client comes here: `fetch`, `http`, `https`, `http2`, `tls` and the libraries on top of them.
net.Socket.prototype.connect = function (/** @type {any[]} */ ...args) {
  // `net.connect` hands over its arguments as one list.
  const given = Array.isArray(args[0]) ? args[0] : args;
  const options = typeof given[0] === 'object' ? given[0] : { port: given[0], host: given[1] };
  const host = typeof options?.host === 'string' ? options.host.toLowerCase().replace(/\.+$/, '') : 'localhost';
  const port = Number(options?.port);
  if (!options?.path && blocked.test(`${host}:${port}`)) {
    const listener = given.find((it) => typeof it === 'function') ?? null;
    given.splice(0, Infinity, { ...options, ...refusal(host, port) }, listener);
  }
  return connect.apply(this, /** @type {any} */ (args));
};
