// Saving and restoring an origin's storage, in the format of Playwright's `storageState`.

import { decode, stored, Unsavable } from './values.js';

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {Storage} storage */
function itemsOf(storage) {
  return Array.from({ length: storage.length }, (_, index) => {
    const name = storage.key(index) ?? '';
    return { name, value: storage.getItem(name) };
  });
}

/** @param {IDBObjectStore | IDBIndex} keyed */
function keyPathOf({ keyPath }) {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/** @param {IDBObjectStore} store */
async function saveStore(store) {
  const indexes = [...store.indexNames].map((name) => {
    const index = store.index(name);
    return { name, unique: index.unique, multiEntry: index.multiEntry, ...keyPathOf(index) };
  });
  const [keys, values] = await Promise.all([outcome(store.getAllKeys()), outcome(store.getAll())]);
  const records = values.flatMap((value, at) => {
    try {
      return { ...(store.keyPath === null && stored('key', keys[at])), ...stored('value', value) };
    } catch (error) {
      // A cached picture is no reason to fail a sign-in, and half of a record would be worse than none.
      if (error instanceof Unsavable) return [];
      throw error;
    }
  });
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPathOf(store), indexes, records };
}

/** @param {IDBDatabaseInfo} info */
async function saveDatabase({ name = '' }) {
  const database = await outcome(indexedDB.open(name));
  try {
    const stores = [...database.objectStoreNames].map((store) => saveStore(database.transaction(store).objectStore(store)));
    return { name, version: database.version, stores: await Promise.all(stores) };
  } finally {
    database.close();
  }
}

/** @param {SavedDatabase} saved */
async function restoreDatabase({ name, version, stores }) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes, records } of stores) {
      const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
      for (const record of records) store.put('value' in record ? record.value : decode(record.valueEncoded), record.key ?? decode(record.keyEncoded));
    }
  };
  (await outcome(opening)).close();
}

export const storage = {
  /** What every tab of the origin shares. */
  async save() {
    const databases = await Promise.all((await indexedDB.databases()).map(saveDatabase));
    return { origin, localStorage: itemsOf(localStorage), indexedDB: databases };
  },

  saveSession() {
    try {
      return { origin, sessionStorage: itemsOf(sessionStorage) };
    } catch {
      // A sandboxed frame has no storage.
      return { origin };
    }
  },

  /** @param {SavedOrigin} saved */
  async restore(saved) {
    for (const { name, value } of saved.localStorage) localStorage.setItem(name, value);
    for (const { name, value } of saved.sessionStorage ?? []) sessionStorage.setItem(name, value);
    if (saved.indexedDB) await Promise.all(saved.indexedDB.map(restoreDatabase));
  },
};
