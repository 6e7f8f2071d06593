// Node's module hooks: `import` finds 'greenroom', and the project's files as Greenroom has prepared them.

import { fileURLToPath, pathToFileURL } from 'node:url';

/** @type {Record<string, OwnModule>} */
let modules = {};

const own = (/** @type {string | undefined} */ url) => (url?.startsWith('file:') ? modules[fileURLToPath(url)] : undefined);

/** @type {import('node:module').InitializeHook<typeof modules>} */
export const initialize = (given) => void (modules = given);

/** @type {import('node:module').ResolveHook} */
export const resolve = (specifier, context, next) => {
  if (specifier === 'greenroom') return { url: new URL('greenroom.cjs', import.meta.url).href, shortCircuit: true };
  if (specifier === 'greenroom:commonjs') {
    const query = new URLSearchParams({ of: context.parentURL ?? '' });
    return { url: new URL(`commonjs.mjs?${query}`, import.meta.url).href, shortCircuit: true };
  }
  const path = own(context.parentURL)?.imports[specifier];
  return typeof path === 'string' ? { url: pathToFileURL(path).href, shortCircuit: true } : next(specifier, context);
};

/** @type {import('node:module').LoadHook} */
export const load = (url, context, next) => {
  const module = own(url);
  if (module?.code == null) return next(url, context);
  return module.isEsm ? { format: 'module', source: module.code, shortCircuit: true } : { format: 'commonjs', shortCircuit: true };
};
