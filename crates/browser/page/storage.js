// Runs by itself in a blank page of an origin whose storage is being saved or restored.

/** @param {{ name: string, value: string }[]} items */
export function exchange(items) {
  for (const { name, value } of items) localStorage.setItem(name, value);
  return Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) }));
}
