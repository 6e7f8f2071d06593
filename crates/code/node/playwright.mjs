// The project's own Playwright, attached to the scenario's pages.

import { createRequire } from 'node:module';

import { send } from './channel.mjs';
import { Refusal } from './failure.mjs';

/** @import { BrowserContext, Page } from '@playwright/test' */

/** The first of these that a step file can find. @param {string} file @param {string[]} packages @param {string} wanted */
function find(file, packages, wanted) {
  const require = createRequire(file);
  for (const name of packages) {
    try {
      require.resolve(name);
    } catch {
      continue;
    }
    return /** @type {typeof import('@playwright/test')} */ (require(name));
  }
  const notes = ['install it with: npm install --save-dev @playwright/test', "it needs no browser of its own, since it uses Greenroom's"];
  throw Object.assign(new Refusal(`this step uses \`${wanted}\`, which needs @playwright/test, and that is not installed`), { notes });
}

/** @param {string} file @param {number} timeout */
export const expectFor = (file, timeout) => find(file, ['@playwright/test', 'playwright/test'], 'expect').expect.configure({ timeout });

/** @param {string} file */
export const chromiumFor = (file) => find(file, ['@playwright/test', 'playwright', 'playwright-core'], 'page').chromium;

/**
 * `page.request` sends from this process, where `read_only` would not see it. All of its methods call `fetch`.
 * @param {BrowserContext['request']} client @param {string | undefined} base
 */
function reportRequests(client, base) {
  const fetch = client.fetch.bind(client);
  client.fetch = async (target, options) => {
    const [method, url] = typeof target === 'string' ? ['GET', new URL(target, base).href] : [target.method(), target.url()];
    send({ sent: { method: (options?.method ?? method).toUpperCase(), url } });
    return fetch(target, options);
  };
}

/** One actor's tabs. */
export class Attachment {
  /** @type {Map<string, Page>} */
  #pages = new Map();
  #ownsDialogs = false;

  /** @param {import('@playwright/test').BrowserType} chromium @param {Tab} tab @param {(error: Error) => void} fail */
  static async open(chromium, tab, fail) {
    const [context] = (await chromium.connectOverCDP(tab.endpoint, { slowMo: tab.slowMo })).contexts();
    // `connectOverCDP` takes no base URL. Playwright has a client and a server in this process, and each keeps one.
    const client = /** @type {any} */ (context);
    const toServer = client._connection?.toImpl ?? /** @type {any} */ (chromium)._playwright?._toImpl;
    for (const side of [client, toServer?.(client)]) if (side?._options) side._options.baseURL = tab.baseUrl ?? undefined;
    reportRequests(context.request, tab.baseUrl ?? undefined);
    return new Attachment(context, tab.endpoint, fail);
  }

  /** @param {BrowserContext} context @param {string} endpoint @param {(error: Error) => void} fail */
  constructor(context, endpoint, fail) {
    this.context = context;
    // With no listener, Playwright would dismiss every dialog. They are Greenroom's until a step listens for one.
    context.on('dialog', (dialog) => {
      const listeners = [context, dialog.page()].map((emitter) => /** @type {any} */ (emitter)?.listenerCount('dialog') ?? 0);
      if (!this.#ownsDialogs || listeners[0] + listeners[1] > 1 || dialog.type() === 'beforeunload') return;
      const unexpected = new Error(`the page opened an unexpected ${dialog.type()}: "${dialog.message()}"`);
      // It cannot be dismissed if a built-in step has answered it.
      dialog.dismiss().then(() => fail(unexpected), () => {});
    });
    const watch = (/** @type {any} */ emitter) =>
      emitter.on('newListener', (/** @type {string} */ event) => {
        if (event !== 'dialog' || this.#ownsDialogs) return;
        this.#ownsDialogs = true;
        send({ dialogs: endpoint });
      });
    [context, ...context.pages()].forEach(watch);
    context.on('page', watch);
  }

  get isOpen() {
    return this.context.browser()?.isConnected() ?? false;
  }

  /** @param {string} target */
  async page(target) {
    for (;;) {
      const known = this.#pages.get(target);
      if (known) return known;
      const unknown = this.context.pages().find((page) => ![...this.#pages.values()].includes(page));
      const page = unknown ?? (await this.context.waitForEvent('page'));
      // The session stays, since its end would undo the tab's emulation.
      const { targetInfo } = await (await this.context.newCDPSession(page)).send('Target.getTargetInfo');
      this.#pages.set(targetInfo.targetId, page);
    }
  }

  async close() {
    if (!this.isOpen) return;
    const routers = [this.context, ...this.context.pages()];
    await Promise.allSettled(routers.map((router) => router.unrouteAll({ behavior: 'ignoreErrors' })));
    await this.context.browser()?.close();
  }
}
