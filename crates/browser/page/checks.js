// Whether a check holds, and if not, what is there instead.

import { linesIn, markupOf, nearestLines } from './explain.js';
import { locate, locateOne } from './locate.js';
import { roleOf } from './roles.js';
import { requireContent, requireParsed } from './settle.js';
import { controlOf, descriptionOf, stateOf, valuesOf } from './states.js';
import { compareRows, reads } from './tables.js';
import { allLinesOf, hasMarkupText, matcher, pageShows, plain, shows, textOf } from './text.js';
import { beginLook, styleOf } from './tree.js';
import { ENTRANCE_MS, mayBeEntering, unveiled, veiledIn } from './veil.js';
import { TRANSPARENT } from './visibility.js';
import { Blocked, drawn, notePassword, unfit } from './wait.js';

/** @typedef {[holds: boolean, instead: () => [what: string, ...texts: string[]]]} Finding */

/** @param {Finding[1]} instead */
export function found(instead) {
  return new Blocked('found', () => {
    const [what, ...texts] = instead();
    return { what, texts };
  });
}

/** @param {Check} check @param {boolean} wanted @param {boolean} isAbsence */
export function requireCheck(check, wanted, isAbsence) {
  requireParsed();
  requireFinding(check, wanted);
  if (!isAbsence) return;
  const veiled = [...veiledIn(document)];
  requireContent();
  if (veiled.length && !unveiled(() => isFinding(check, wanted))) return requireNoEntrance(check, wanted, veiled);
}

/** @param {Check} check @param {boolean} wanted */
function requireFinding(check, wanted) {
  const [holds, instead] = examine(check, wanted);
  if (holds !== wanted) throw found(instead);
}

/** @param {Check} check @param {boolean} wanted */
function isFinding(check, wanted) {
  try {
    return examine(check, wanted)[0] === wanted;
  } catch (thrown) {
    if (thrown instanceof Blocked) return false;
    throw thrown;
  }
}

/** For an absence that holds only because something is veiled. @param {Check} check @param {boolean} wanted @param {Element[]} veiled */
async function requireNoEntrance(check, wanted, veiled) {
  // Frameworks put an element in, and start its transition up to two frames later.
  await drawn(ENTRANCE_MS);
  beginLook();
  requireFinding(check, wanted);
  if (veiled.some(mayBeEntering)) throw found(() => ['it is there, and an animation may be about to show it']);
}

/** @param {Phrase} phrase @param {Reading} reading */
export function read(phrase, reading) {
  if (reading.part === 'url') return partOfUrl(reading.name);
  const element = locateOne(phrase, TRANSPARENT);
  const control = controlOf(element);
  notePassword(control);
  if (reading.part === 'role') return control.matches('input[list]') ? 'textbox' : (roleOf(control) ?? '');
  if (reading.part === 'text' && !element.matches('input, textarea')) return plain(allLinesOf(element));
  const value = reading.part === 'attribute' ? element.getAttribute(reading.name) : valuesOf(control).at(0);
  if (value == null) throw found(() => [`it has no ${reading.part === 'attribute' ? 'such attribute' : 'value'}: ${markupOf(element)}`]);
  return value;
}

/** The origin is not searched, or `/\d+/` would find the port. @param {Pattern | null} pattern */
function partOfUrl(pattern) {
  if (!pattern) return location.href;
  const match = new RegExp(pattern.source, pattern.flags).exec(readable(location.pathname + location.search + location.hash, decodeURIComponent));
  if (!match) throw found(() => ['it is', location.href]);
  return match.slice(1).find((group) => group !== undefined) ?? match[0];
}

/** @param {Check} check @param {boolean} wanted @returns {Finding} */
function examine(check, wanted) {
  switch (check.test) {
    case 'seen': {
      const elements = wanted ? [locateOne(check.of)] : locate(check.of).elements;
      return [elements.length > 0, () => [`it is seen: ${markupOf(elements[0])}`]];
    }
    case 'text':
      return [pageShows(check.of), () => (wanted ? insteadOfText(check.of) : placeOfText(check.of))];
    case 'count': {
      const { elements } = locate(check.of[0]);
      const texts = () => elements.slice(0, 10).map(textOf).filter(Boolean);
      return [elements.length === check.of[1], () => [`found ${elements.length}${texts().length ? ':' : ''}`, ...texts()]];
    }
    case 'texts': {
      const [{ elements }, texts] = [locate(check.of[0]), check.of[1]];
      const holds = elements.length === texts.length && elements.every((element, at) => reads(element, texts[at]));
      return [holds, () => (elements.length ? ['it is', ...elements.slice(0, 50).map(textOf)] : ['there are none'])];
    }
    case 'rows': {
      const rows = compareRows(locateOne(check.of[0]), check.of[1]);
      if ('missing' in rows) throw found(() => [`it has no "${rows.missing}" column${rows.headers.length ? ', but' : ''}`, ...rows.headers]);
      return [rows.holds, () => (rows.shown.length ? ['its rows are', ...rows.shown] : ['it has no rows'])];
    }
    case 'url':
      return [readable(location.href) === readable(check.of), () => ['it is', location.href]];
    case 'urlContains':
      return [[location.href, readable(location.href, decodeURIComponent)].some((url) => url.includes(check.of)), () => ['it is', location.href]];
    case 'urlMatches': {
      const urls = [location.href, location.pathname + location.search + location.hash];
      return [[...urls, ...urls.map((url) => readable(url))].some(matcher(check.of)), () => ['it is', location.href]];
    }
    case 'title':
      return [plain(document.title) === plain(check.of), () => ['it is', document.title]];
    default:
      if (check.test === 'contains' && !wanted && check.of[0].kind === 'area') {
        throw unfit('an area has no edge of its own, so an absence in it proves nothing; leave it out, or name an element with a role');
      }
      return examineElement(check, locateOne(check.of[0], TRANSPARENT));
  }
}

/** @param {Extract<Check, { of: [Phrase, string, ...string[]] }>} check @param {Element} element @returns {Finding} */
function examineElement(check, element) {
  const control = controlOf(element);
  const [, word] = check.of;
  notePassword(control);
  switch (check.test) {
    case 'state': {
      const state = stateOf(control, word);
      if (!state) throw found(() => [`it cannot be ${word} or otherwise: ${markupOf(control)}`]);
      return [state === word, () => [`it is ${state}`]];
    }
    case 'value': {
      const values = valuesOf(control);
      if (!values.length) throw found(() => [`it has no value: ${markupOf(control)}`]);
      return [values.includes(word), () => ['it is', values[0]]];
    }
    case 'description': {
      const description = descriptionOf(control);
      return [description.includes(plain(word)), () => (description ? ['its description is', description] : ['it has no description'])];
    }
    case 'style': {
      if (!CSS.supports(word, check.of[2])) throw unfit(`\`${word}: ${check.of[2]}\` is not CSS`);
      const value = styleOf(element).getPropertyValue(word).trim();
      return [asComputed(value) === asComputed(check.of[2]), () => ['it is', value]];
    }
    case 'attribute': {
      const value = element.getAttribute(word);
      return [value === check.of[2], () => (value === null ? ['it has no such attribute'] : ['it is', value])];
    }
    default: {
      if (!element.matches('input, textarea')) return [shows(element, word), () => ['its text is', plain(allLinesOf(element))]];
      const [value] = valuesOf(element);
      return [plain(value).includes(plain(word)), () => ['its value is', value]];
    }
  }
}

/** So that `red`, `#f00` and `rgb(255, 0, 0)` are one value, as are `bold` and `700`. @param {string} value */
function asComputed(value) {
  const pen = CSS.supports('color', value) && !/^(currentcolor|inherit|initial|unset|revert|var\()/i.test(value) && document.createElement('canvas').getContext('2d');
  if (!pen) return value === 'bold' ? '700' : value;
  pen.fillStyle = value;
  return pen.fillStyle;
}

/** @param {string} url */
function readable(url, decode = decodeURI) {
  try {
    return decode(url);
  } catch {
    return url;
  }
}

/** @param {string} text @returns {ReturnType<Finding[1]>} */
function insteadOfText(text) {
  if (hasMarkupText(document, (written) => written.includes(plain(text)))) return ['it exists but is hidden'];
  const nearest = nearestLines(document.documentElement, text);
  if (nearest.length) return ['nearest:', ...nearest];
  const lines = linesIn(document.documentElement).slice(0, 5);
  return lines.length ? ['the page begins with', ...lines] : ['the page shows no text'];
}

/** @param {string} text @returns {ReturnType<Finding[1]>} */
function placeOfText(text) {
  const lines = linesIn(document.documentElement).filter((line) => line.includes(plain(text)));
  return ['the page shows', lines[0] ?? text];
}
