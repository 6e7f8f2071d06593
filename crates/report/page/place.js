// Where the reader is. It is all in the URL's fragment, so that any view can be linked to.

/** @typedef {Partial<Record<'view' | 'q' | 'status' | 'suite' | 'tag' | 'cause' | 'scenario' | 'attempt' | 'step', string>>} Place */
/** @typedef {Partial<Record<keyof Place, string | number>>} Changes */

/** @returns {Place} */
export function here() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** @param {Changes} place */
export function linkTo(place) {
  const given = Object.entries(place).filter(([, value]) => value);
  return `#${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

/**
 * A link that keeps the filters.
 *
 * @param {Changes} place
 */
export function linkWithin(place) {
  const { q, status, suite, tag, cause } = here();
  return linkTo({ q, status, suite, tag, cause, ...place });
}

/**
 * Notes a change that is already on the screen, adding nothing to the history.
 *
 * @param {Changes} changes
 */
export function amend(changes) {
  history.replaceState(null, '', linkTo({ ...here(), ...changes }));
}
