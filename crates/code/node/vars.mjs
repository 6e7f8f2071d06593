// A step's `vars`: the scenario's values as one object, and what the step has changed in it.

/**
 * @param {Call} call
 * @param {Map<string, unknown>} kept What earlier steps have set that is not JSON, and so never leaves this process.
 */
export function openVars({ values, unique }, kept) {
  /** @type {Record<string, any>} */
  const vars = {};
  // What the config gives is not listed, so that printing `vars` does not print the environment.
  const fix = (/** @type {string} */ name, /** @type {unknown} */ value) => Object.defineProperty(vars, name, { value });
  for (const [name, value] of Object.entries(values)) {
    const [first, ...path] = name.split('.');
    const last = path.pop();
    if (last === undefined) {
      vars[name] = value;
    } else {
      if (!Object.hasOwn(values, first) && first !== 'unique') {
        if (!Object.hasOwn(vars, first)) fix(first, {});
        path.reduce((group, key) => Object((group[key] ??= {})), vars[first])[last] ??= value;
      }
      fix(name, value);
    }
  }
  fix('unique', new Proxy({}, { get: (_, word) => (typeof word === 'string' ? unique.replace('\0', () => word) : undefined) }));
  Object.assign(vars, Object.fromEntries(kept));

  const before = written(vars);
  function changes() {
    const after = written(vars);
    kept.clear();
    for (const name of Object.keys(vars)) if (!after.has(name)) kept.set(name, vars[name]);
    return {
      set: [...after].filter(([name, json]) => before.get(name) !== json).map(([name]) => [name, vars[name]]),
      removed: [...before.keys()].filter((name) => !after.has(name)),
    };
  }
  return { vars, changes };
}

/** @param {object} vars */
function written(vars) {
  const data = Object.entries(vars).filter(([, value]) => value !== undefined && isJson(value, []));
  return new Map(data.map(([name, value]) => [name, JSON.stringify(value)]));
}

/** @param {unknown} value @param {unknown[]} parents @returns {boolean} */
function isJson(value, parents) {
  if (typeof value !== 'object') return ['string', 'boolean', 'undefined'].includes(typeof value) || Number.isFinite(value);
  if (value === null) return true;
  const isPlain = [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(value));
  return isPlain && !parents.includes(value) && Object.values(value).every((field) => isJson(field, [...parents, value]));
}
