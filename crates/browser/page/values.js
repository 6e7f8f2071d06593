// IndexedDB's keys and values as JSON, in the tagged form that old and new versions of Playwright both read.

/** Such as a `Blob` or a `CryptoKey`, which the format has no tag for. */
export class Unsavable extends Error {}

const TYPED_ARRAYS = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

/** @type {Record<string, unknown>} */
const CONSTANTS = { undefined, null: null, NaN, Infinity, '-Infinity': -Infinity, '-0': -0 };

/** @param {ArrayBufferView} view */
function toBase64({ buffer, byteOffset, byteLength }) {
  return btoa(Array.from(new Uint8Array(buffer, byteOffset, byteLength), (byte) => String.fromCharCode(byte)).join(''));
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
}

/** A record's `key` or `value` field, or its `keyEncoded` or `valueEncoded` if JSON alone would lose something. @param {string} field @param {unknown} whole */
export function stored(field, whole) {
  const ids = new Map();
  let isJson = true;

  /** @param {any} value @returns {unknown} */
  function encode(value) {
    const constant = Object.keys(CONSTANTS).find((name) => Object.is(CONSTANTS[name], value));
    if (!constant && typeof value !== 'object' && typeof value !== 'bigint') return value;
    const isPlain = Array.isArray(value) || (!constant && Object.getPrototypeOf(value) === Object.prototype);
    isJson &&= value === null || (isPlain && !ids.has(value));
    if (constant) return { v: constant };
    if (typeof value === 'bigint') return { bi: String(value) };
    if (value instanceof Date) return { d: value.toJSON() };
    if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
    if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new DataView(value)) } };
    const [typed] = Object.entries(TYPED_ARRAYS).find(([, type]) => value instanceof type) ?? [];
    if (typed) return { ta: { k: typed, b: toBase64(value) } };
    if (ids.has(value)) return { ref: ids.get(value) };
    const id = ids.size + 1;
    ids.set(value, id);
    if (Array.isArray(value)) return { id, a: Array.from(value, encode) };
    if (value instanceof Set) return { id, s: Array.from(value, encode) };
    if (value instanceof Map) return { id, m: Array.from(value, ([k, v]) => ({ k: encode(k), v: encode(v) })) };
    if (!isPlain) throw new Unsavable();
    return { id, o: Object.entries(value).map(([k, v]) => ({ k, v: encode(v) })) };
  }

  const encoded = encode(whole);
  return isJson ? { [field]: whole } : { [`${field}Encoded`]: encoded };
}

/** @param {any} value @param {Map<number, unknown>} [made] @returns {any} */
export function decode(value, made = new Map()) {
  if (typeof value !== 'object') return value;
  if ('v' in value) return CONSTANTS[value.v];
  if ('bi' in value) return BigInt(value.bi);
  if ('d' in value) return new Date(value.d ?? NaN);
  if ('r' in value) return new RegExp(value.r.p, value.r.f);
  if ('ab' in value) return fromBase64(value.ab.b);
  if ('ta' in value) return new (Reflect.get(TYPED_ARRAYS, value.ta.k))(fromBase64(value.ta.b));
  if ('ref' in value) return made.get(value.ref);
  /** @type {any} */
  const whole = value.a ? [] : value.s ? new Set() : value.m ? new Map() : {};
  made.set(value.id, whole);
  for (const item of value.a ?? []) whole.push(decode(item, made));
  for (const item of value.s ?? []) whole.add(decode(item, made));
  for (const { k, v } of value.m ?? []) whole.set(decode(k, made), decode(v, made));
  for (const { k, v } of value.o ?? []) whole[k] = decode(v, made);
  return whole;
}
