// Dialogs, new tabs and downloads, which WebDriver tells of late or never.

import { adopt } from './frames.js';
import { tell, wellFormed } from './tidings.js';
import { fetchAtOnce, replace } from './natives.js';
import { ownUrl, world } from './world.js';

/** By URL, since a security policy may forbid fetching one. @type {Map<string, Blob>} */
const blobs = new Map();

/** Blocks, as a dialog does. @param {string} kind @param {unknown} message @returns {{ accept?: boolean, text?: string | null }} */
function askUser(kind, message = '') {
  const dialog = { kind, message: String(message) };
  try {
    return JSON.parse(fetchAtOnce('POST', ownUrl('dialog'), wellFormed(dialog)).responseText);
  } catch {
    tell(() => ({ tell: 'unanswered', ...dialog }));
    return {};
  }
}

/** @param {HTMLAnchorElement} link */
async function download({ href, download: name }) {
  const target = `${ownUrl('download')}?${new URLSearchParams({ name })}`;
  // The proxy keeps what a server sends, under the name that the server gives it.
  if (href.startsWith('http')) return world.fetch(href, { headers: { 'x-greenroom-download': encodeURIComponent(name) } });
  return world.fetch(target, { method: 'POST', body: blobs.get(href) ?? (await (await world.fetch(href)).blob()) });
}

/** @param {Event} event @param {HTMLAnchorElement} link */
function linkClicked(event, link) {
  if (event.defaultPrevented || !link.href) return;
  if (link.hasAttribute('download') && (link.origin === location.origin || !link.href.startsWith('http'))) {
    event.preventDefault();
    download(link).catch(() => {});
  } else if (link.target === '_blank') {
    tell(() => ({ tell: 'popup', url: link.href }));
  }
}

/** Acts after the last of the app's listeners, wherever the click is stopped. @param {Event} event */
function followClick(event) {
  const path = event.composedPath();
  const link = path.find((one) => one instanceof HTMLAnchorElement);
  if (!link || !(link.hasAttribute('download') || link.target)) return;
  const done = new world.AbortController();
  const last = (/** @type {Event} */ same) => {
    if (same !== event || !(event.cancelBubble || !event.bubbles || event.currentTarget === path.at(-1))) return;
    done.abort();
    linkClicked(event, link);
  };
  for (const stop of path) stop.addEventListener('click', last, { signal: done.signal });
  world.setTimeout(() => done.abort());
}

export function followEffects() {
  replace(window, 'alert', (_native, _self, [message]) => void askUser('alert', message));
  replace(window, 'confirm', (_native, _self, [message]) => !!askUser('confirm', message).accept);
  replace(window, 'prompt', (_native, _self, [message, own = '']) => {
    const { accept, text } = askUser('prompt', message);
    return accept ? (text ?? String(own)) : null;
  });
  replace(window, 'open', (native, self, given) => {
    const [url, target] = given;
    if (!/^_(self|parent|top)$/.test(target)) tell(() => ({ tell: 'popup', url: world.URL.parse(url || 'about:blank', document.baseURI)?.href ?? '' }));
    const opened = Reflect.apply(native, self, given);
    adopt(opened);
    return opened;
  });
  // Greenroom's own tabs have a blank page behind them.
  const { href } = location;
  if (window === top && (opener || history.length === 1) && !href.includes('/.greenroom/')) tell(() => ({ tell: 'popup', url: href }));

  replace(URL, 'createObjectURL', (native, self, given) => {
    const url = Reflect.apply(native, self, given);
    if (given[0] instanceof Blob) blobs.set(url, given[0]);
    return url;
  });
  replace(URL, 'revokeObjectURL', (native, self, given) => {
    blobs.delete(given[0]);
    Reflect.apply(native, self, given);
  });
  addEventListener('click', followClick, true);
  for (const name of ['click', 'dispatchEvent']) {
    replace(HTMLAnchorElement.prototype, name, (native, link, given) => {
      // An event that cannot be cancelled would download a second time, to the browser's own disk.
      if (given[0]?.type === 'click' && !given[0].cancelable && link.hasAttribute('download')) return (link.click(), true);
      if (!link.isConnected) link.addEventListener('click', followClick, true);
      return Reflect.apply(native, link, given);
    });
  }
}
