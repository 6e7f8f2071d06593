// A thread that stays awake while a step is in an endless loop.
//
// A byte from Greenroom breaks the loop, so that cleanups can still run. The end of the line means that Greenroom has
// gone, however it went, and takes this process with it, and all that steps have started.

import { Session } from 'node:inspector';
import { Socket } from 'node:net';

new Socket({ fd: 4 })
  .on('data', () => {
    const session = new Session();
    session.connectToMainThread();
    session.post('Runtime.terminateExecution');
  })
  .on('error', () => {})
  .on('close', () => process.kill(0, 'SIGKILL'));
