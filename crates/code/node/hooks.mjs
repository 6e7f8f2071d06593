// Node's module hooks: `import` and `require` find 'greenroom', and the project's files as Greenroom has prepared them.

import { fileURLToPath, pathToFileURL } from 'node:url';

/** @param {URL} url */
const found = ({ href }) => ({ url: href, shortCircuit: true });

/** @param {Record<string, OwnModule>} modules @returns {import('node:module').RegisterHooksOptions} */
export function hooksFor(modules) {
  const own = (/** @type {string | undefined} */ url) => (url?.startsWith('file:') ? modules[fileURLToPath(url)] : undefined);
  return {
    resolve(specifier, context, next) {
      if (specifier === 'greenroom') return found(new URL('greenroom.cjs', import.meta.url));
      if (specifier === 'greenroom:commonjs') {
        return found(new URL(`commonjs.mjs?${new URLSearchParams({ of: context.parentURL ?? '' })}`, import.meta.url));
      }
      const path = own(context.parentURL)?.imports[specifier];
      return typeof path === 'string' ? found(pathToFileURL(path)) : next(specifier, context);
    },

    load(url, context, next) {
      const { code, isEsm } = own(url) ?? {};
      const isRequiredJson = url.endsWith('.json') && [...context.conditions].includes('require');
      if (code == null || isRequiredJson) return next(url, context);
      return { format: isEsm ? 'module' : 'commonjs', source: code, shortCircuit: true };
    },
  };
}
