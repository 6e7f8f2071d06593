// The process that performs steps, for one scenario at a time. Greenroom gives an order, and this ends its turn with `done`.

import { once } from 'node:events';
import { setImmediate as nextTask } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

import { answered, forgetCalls, isCalling } from './api.mjs';
import { listen, send } from './channel.mjs';
import { failureOf } from './failure.mjs';
import { load } from './loading.mjs';
import { Scenario } from './scenario.mjs';

/** Fails the turn that is under way. @type {((error: unknown) => void) | undefined} */
let failTurn;
/** What went wrong between turns. It is told at the scenario's end. @type {unknown[]} */
const strays = [];
const fail = (/** @type {unknown} */ error) => void (failTurn ? failTurn(error) : strays.push(error));

let scenario = new Scenario(fail);
let timersAtRest = 0;
const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout' || kind === 'ProcessWrap').length;

/** @param {number} turn @param {() => unknown} work @param {() => object} [regardless] What is told even of work that failed. */
async function take(turn, work, regardless) {
  const { promise, reject } = Promise.withResolvers();
  failTurn = reject;
  const finish = async () => {
    const result = await work();
    // An error that nothing awaited belongs to this turn, and Node tells of it in the next task.
    await nextTask();
    if (isCalling()) throw new Error('the step ended while its API call was under way; is an `await` missing?');
    return result;
  };
  const outcome = await Promise.race([finish(), promise]).then(
    (result) => ({ ...Object(result) }),
    (error) => ({ failure: failureOf(error) }),
  );
  if (failTurn === reject) failTurn = undefined;
  send({ done: { turn, ...outcome, ...regardless?.() } });
}

async function end() {
  // What a step did not await is rejected as Playwright lets go of the page, and so cannot pass unseen.
  await scenario.close();
  await nextTask();
  scenario = new Scenario(fail);
  if (strays.length) throw strays.splice(0)[0];
  if (isCalling()) throw new Error('`api` was called while no step was running; is an `await` missing?');
  // A timer that is left could fail the next scenario.
  return { isReusable: timers() <= timersAtRest };
}

/** @param {Order} order */
function obey(order) {
  switch (order.do) {
    case 'load':
      return take(order.turn, async () => {
        const listing = await load(order);
        timersAtRest = timers();
        return { listing };
      });
    case 'call': {
      const { run, changes } = scenario.step(order);
      return take(order.turn, run, changes);
    }
    case 'answer':
      return answered(order);
    case 'cleanUp':
      return take(order.turn, async () => void (await scenario.cleanups[order.id]()));
    case 'abandon':
      forgetCalls();
      return send({ done: { turn: order.turn } });
    case 'end':
      return take(order.turn, end);
  }
}

Error.stackTraceLimit = 50;
process.on('uncaughtException', fail).on('unhandledRejection', fail);
// The scenario's cleanups live in this process.
process.exit = (code) => {
  const error = new Error(`the step called process.exit(${code ?? ''})`);
  fail(error);
  throw error;
};
await once(new Worker(new URL('minder.mjs', import.meta.url), { execArgv: [] }), 'online');
listen(obey);
