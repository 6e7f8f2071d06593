// Numbers, times and paths, as the page writes them.

/** @param {number} millis */
export function duration(millis) {
  if (millis < 1000) return `${millis}ms`;
  const tenths = Math.round(millis / 100);
  if (tenths < 1200) return `${tenths / 10}s`;
  return `${Math.floor(tenths / 600)}m ${String(Math.floor((tenths % 600) / 10)).padStart(2, '0')}s`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * The URL of a file in the results folder. No path can name another host or scheme.
 *
 * @param {string} path
 */
export function fileUrl(path) {
  return `./${path.split('/').map(encodeURIComponent).join('/')}`;
}
