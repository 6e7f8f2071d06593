// What a step file gets from 'greenroom', whether or not a package of that name is installed.

/**
 * @typedef {(...args: any[]) => unknown} Body
 * @typedef {{ regexps: string[], transformer?: Body }} ParameterType
 * @typedef {{ trigger: object, body: Body, site: Error }} Definition
 */

/** @type {{ definitions: Definition[], types: Map<string, ParameterType>, isClosed: boolean }} */
const registry = { definitions: [], types: new Map(), isClosed: false };

/** @param {object} trigger @param {unknown} body */
function add(trigger, body) {
  if (registry.isClosed) throw new Error('steps and hooks are defined when their file is loaded, not while a step runs');
  if (typeof body !== 'function') throw new TypeError('a step or hook needs a function as its last argument');
  registry.definitions.push({ trigger, body: /** @type {Body} */ (body), site: new Error() });
}

/** @param {unknown} phrase @param {unknown} body */
function step(phrase, body) {
  if (phrase instanceof RegExp) return add({ regex: { source: phrase.source, flags: phrase.flags } }, body);
  if (typeof phrase !== 'string' || !phrase.trim()) throw new TypeError('a step needs a phrase: a string or a regular expression');
  add({ expression: phrase }, body);
}

/** @param {'before' | 'after'} when */
const hook = (when) => (/** @type {any} */ filter, /** @type {unknown} */ body) => {
  if (typeof filter === 'function' && body === undefined) return add({ [when]: '' }, filter);
  const tags = typeof filter === 'string' ? filter : filter?.tags;
  if (typeof tags !== 'string') throw new TypeError("a hook takes a function, or a tag expression such as '@canvas' and a function");
  add({ [when]: tags }, body);
};

/** @param {{ name: string, regexp: RegExp | string | (RegExp | string)[], transformer?: Body }} type */
function defineParameterType({ name, regexp, transformer }) {
  if (!name || !regexp) throw new TypeError('a parameter type needs a `name` and a `regexp`');
  if (registry.types.has(name)) throw new Error(`there is already a parameter type {${name}}`);
  const regexps = [regexp].flat().map((one) => {
    if (typeof one === 'string') return one;
    if (/[^u]/.test(one.flags)) throw new Error(`the regexp of a parameter type cannot have the flags "${one.flags}"`);
    return one.source;
  });
  registry.types.set(name, { regexps, transformer });
}

const [Before, After] = [hook('before'), hook('after')];
module.exports = { Given: step, When: step, Then: step, Before, After, defineParameterType, registry };
