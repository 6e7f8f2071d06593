// What the steps of one scenario share.

import { api } from './api.mjs';
import { argumentsOf } from './arguments.mjs';
import { send } from './channel.mjs';
import { framesOf } from './failure.mjs';
import greenroom from './greenroom.cjs';
import { Attachment, chromiumFor, expectFor } from './playwright.mjs';
import { openVars } from './vars.mjs';

export class Scenario {
  /** By endpoint. @type {Map<string, Attachment>} */
  #attachments = new Map();
  /** @type {(() => unknown)[]} */
  cleanups = [];
  /** @type {Map<string, unknown>} */
  #kept = new Map();
  #fail;

  /** @param {(error: unknown) => void} fail For an error that no step is waiting for. */
  constructor(fail) {
    this.#fail = fail;
  }

  /** @param {Call} call */
  step(call) {
    const { body, site } = greenroom.registry.definitions[call.index];
    const file = framesOf(site)[0]?.path ?? import.meta.url;
    const { vars, changes } = openVars(call, this.#kept);
    const run = async () => {
      const page = await this.#page(call, file);
      const fixtures = {
        api,
        vars,
        scenario: call.scenario ?? undefined,
        cleanup: (/** @type {() => unknown} */ undo) => this.#register(undo),
        get page() {
          return page();
        },
        get context() {
          return page().context();
        },
        get expect() {
          return expectFor(file, call.toExpect);
        },
      };
      await body(fixtures, ...(await argumentsOf(call)));
    };
    return { run, changes };
  }

  /** Gives a getter, so that Playwright is missed only by a step that does reach for the page. @param {Call} call @param {string} file */
  async #page({ tab, toAct }, file) {
    let chromium;
    try {
      if (!tab) throw new Error('this step has no page; name it in the first parameter, as in ({ page }) => …');
      chromium = chromiumFor(file);
    } catch (missing) {
      return () => {
        throw missing;
      };
    }
    let attachment = this.#attachments.get(tab.endpoint);
    if (!attachment?.isOpen) {
      attachment = await Attachment.open(chromium, tab, this.#fail);
      this.#attachments.set(tab.endpoint, attachment);
    }
    attachment.context.setDefaultTimeout(toAct);
    const page = await attachment.page(tab.target);
    return () => page;
  }

  /** @param {() => unknown} undo */
  #register(undo) {
    if (typeof undo !== 'function') throw new TypeError('cleanup takes a function, as in cleanup(() => api.delete(path))');
    send({ cleanup: { id: this.cleanups.push(undo) - 1, frames: framesOf(new Error()) } });
  }

  async close() {
    await Promise.all([...this.#attachments.values()].map((attachment) => attachment.close()));
  }
}
