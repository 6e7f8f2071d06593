// The line to Greenroom: one JSON message a line, each way.

import { Socket } from 'node:net';
import { createInterface } from 'node:readline';

const socket = new Socket({ fd: 3 });

/** Half of a surrogate pair is legal here, but not in Rust. @param {object} message */
export function send(message) {
  const whole = (/** @type {string} */ _, /** @type {unknown} */ value) =>
    typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\ufffd') : value;
  socket.write(`${JSON.stringify(message, whole)}\n`);
}

/** @param {(order: Order) => void} receive */
export function listen(receive) {
  createInterface({ input: socket }).on('line', (line) => receive(JSON.parse(line)));
}
