// Changes the address without loading a new document.

/**
 * @param {string} path
 * @param {{ replace?: boolean, state?: object }} [options]
 */
export function navigate(path, { replace = false, state } = {}) {
  history[replace ? 'replaceState' : 'pushState'](state, '', path);
  dispatchEvent(new PopStateEvent('popstate'));
}

/** @param {MouseEvent} event */
export function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a');
  if (!link || link.download || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(link.pathname);
}
