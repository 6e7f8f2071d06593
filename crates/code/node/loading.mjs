// Loads the step files, and lists what they define.

import Module, { createRequire, register } from 'node:module';
import { pathToFileURL } from 'node:url';

import { framesOf, ownFiles } from './failure.mjs';
import greenroom from './greenroom.cjs';

/** @param {Load} program */
export async function load({ entries, modules }) {
  const { registry } = greenroom;
  for (const path of Object.keys(modules)) ownFiles.add(path);
  register('./hooks.mjs', import.meta.url, { data: modules });
  hookRequire(modules);
  for (const entry of entries) await import(pathToFileURL(entry).href);
  registry.isClosed = true;
  return {
    types: Object.fromEntries([...registry.types].map(([name, { regexps }]) => [name, regexps])),
    definitions: registry.definitions.map(({ trigger, body, site }) => ({ trigger, source: String(body), frames: framesOf(site) })),
  };
}

/** Node 20's module hooks do not reach `require`. @param {Load['modules']} modules */
function hookRequire(modules) {
  const require = createRequire(import.meta.url);
  const [loader, api] = [/** @type {any} */ (Module), require.resolve('./greenroom.cjs')];
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (/** @type {string} */ specifier, /** @type {Module} */ parent, /** @type {unknown[]} */ ...rest) => {
    const path = specifier === 'greenroom' ? api : modules[parent?.filename]?.imports[specifier];
    return typeof path === 'string' ? path : resolve.call(loader, specifier, parent, ...rest);
  };
  // It is asked about every ending that it does not know, too.
  const loadScript = require.extensions['.js'];
  require.extensions['.js'] = (/** @type {any} */ module, path) => {
    const { code, isEsm } = modules[path] ?? {};
    return code == null ? loadScript(module, path) : module._compile(code, path, isEsm ? 'module' : 'commonjs');
  };
}
