// Every script that WebDriver is given is a call of this.

/** @param {Call} how @param {(world: object) => unknown} work */
export function enter(how, work) {
  // Firefox may hand a script the globals of the document before.
  const { document, location } = window;
  const host = Reflect.get(window, Symbol.for('greenroom'));
  // A driver may fall back to the top document when a frame has gone.
  if ((window !== window.top) !== how.isInner) return ['"gone"'];
  if (host) return host.call(how, () => work(host.world));
  if (document.readyState === 'loading' && location.protocol.startsWith('http')) return ['"gone"'];
  const isOwed = !how.isInner && (how.hasAliases || !window.opener) && document.documentURI.startsWith('http') && document.contentType === 'text/html';
  return [isOwed ? '"unwatched"' : '"bare"'];
}
