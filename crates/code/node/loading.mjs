// Loads the step files, and lists what they define.

import { registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';

import { framesOf, ownFiles } from './failure.mjs';
import greenroom from './greenroom.cjs';
import { hooksFor } from './hooks.mjs';

/** @param {Load} program */
export async function load({ entries, modules }) {
  const { registry } = greenroom;
  for (const path of Object.keys(modules)) ownFiles.add(path);
  registerHooks(hooksFor(modules));
  for (const entry of entries) await import(pathToFileURL(entry).href);
  registry.isClosed = true;
  return {
    types: Object.fromEntries([...registry.types].map(([name, { regexps }]) => [name, regexps])),
    definitions: registry.definitions.map(({ trigger, body, site }) => ({ trigger, source: String(body), frames: framesOf(site) })),
  };
}
