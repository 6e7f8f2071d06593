// Wrapping the browser's own functions, and calling them from under the app's wrappers. It runs in workers too.

/**
 * Wraps a function, or one half of a property.
 * @param {any} holder @param {string} name @param {(native: Function, self: any, given: any[]) => unknown} apply @param {'get' | 'set'} [half]
 */
export function replace(holder, name, apply, half) {
  if (!half) holder[name] = new Proxy(holder[name], { apply });
  else Object.defineProperty(holder, name, { [half]: new Proxy(Object(Object.getOwnPropertyDescriptor(holder, name))[half], { apply }) });
}

const { open: openXhr, send: sendXhr } = XMLHttpRequest.prototype;

/** Blocks until it is answered. @param {string} method @param {string} url @param {string} [body] */
export function fetchAtOnce(method, url, body) {
  const request = new XMLHttpRequest();
  Reflect.apply(openXhr, request, [method, url, false]);
  Reflect.apply(sendXhr, request, [body]);
  return request;
}
