// Lists and tables: their texts in order, and their cells by header.

import { linesIn } from './explain.js';
import { ofKind } from './locate.js';
import { nameOf } from './names.js';
import { roleOf } from './roles.js';
import { valuesOf } from './states.js';
import { allLinesOf, matcher, plain, textOf } from './text.js';
import { closestOf, descendants, lineage, parentOf, styleOf } from './tree.js';
import { BACKDROP, presenceOf } from './visibility.js';

const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';
const ROWS = 'tr, [role=row]';
const CELLS = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
const MOST_ROWS_SHOWN = 20;

/** Its whole text, with or without its buttons, or one whole line. Never a part, since "unpaid" holds "paid". @param {Element} element @param {string} text */
export function reads(element, text) {
  const [whole, matches] = [plain(allLinesOf(element)), matcher(text)];
  if (matches(whole) || linesIn(element).some(matches)) return true;
  const bare = ofKind(element, 'button').reduce((rest, button) => plain(withoutLast(rest, textOf(button))), whole);
  return matches(bare);
}

/** @param {string} text @param {string} part */
function withoutLast(text, part) {
  const at = text.lastIndexOf(part);
  return at < 0 ? text : text.slice(0, at) + text.slice(at + part.length);
}

/** What a cell with no text has in its field. @param {Element} cell */
function typedIn(cell) {
  const fields = textOf(cell) ? [] : descendants(cell, 'textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=password])');
  return plain(fields.map((field) => valuesOf(field)[0]).join(' '));
}

/** A cell that spans is in each place that it covers. @param {Element} table */
function gridOf(table) {
  const isOwn = (/** @type {Element} */ row) => closestOf(row, TABLES) === table && !closestOf(row, 'tfoot');
  const rows = descendants(table, ROWS).filter((row) => isOwn(row) && presenceOf(row) >= BACKDROP);
  /** @type {Element[][]} */
  const grid = rows.map(() => []);
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of descendants(row, CELLS)) {
      if (closestOf(parentOf(cell), ROWS) !== row || styleOf(cell).display === 'none') continue;
      const { colSpan = 1, rowSpan = 1 } = /** @type {HTMLTableCellElement} */ (cell);
      while (grid[y][x]) x++;
      for (const covered of grid.slice(y, rowSpan ? y + rowSpan : undefined)) {
        for (let across = 0; across < colSpan; across++) covered[x + across] = cell;
      }
    }
  });
  return grid;
}

/** @param {Element[]} row */
function isHeading(row) {
  return row.some((cell) => roleOf(cell) === 'columnheader' || closestOf(cell, 'thead'));
}

/** A table that scrolls under its headers is often two: one for them, and the next for its rows. @param {Element} table */
function wholeGridOf(table) {
  const grid = gridOf(table);
  if (!grid.length || !grid.every(isHeading)) return grid;
  const near = descendants(lineage(table)[3] ?? document, TABLES);
  const next = near.at(near.indexOf(table) + 1);
  const rest = next && next !== table ? gridOf(next) : [];
  return rest.some(isHeading) ? grid : [...grid, ...rest];
}

/**
 * Whether the table has these rows, and the rows that it has. Or its headers, if one that is asked for is not among them.
 * @param {Element} element A table, or something around one. @param {Table} expected
 * @returns {{ holds: boolean, shown: string[] } | { missing: string, headers: string[] }}
 */
export function compareRows(element, { headers, rows, exact }) {
  const grid = wholeGridOf(element.matches(TABLES) ? element : (descendants(element, TABLES)[0] ?? element));
  // Where headers have several rows, the lowest is the most exact.
  const headings = grid.filter(isHeading).reverse();
  const columns = headers.map((header) => {
    const places = headings.map((row) => row.findIndex((cell) => cell && (reads(cell, header) || nameOf(cell) === plain(header))));
    return places.find((place) => place >= 0) ?? -1;
  });
  if (columns.includes(-1)) return { missing: headers[columns.indexOf(-1)], headers: [...new Set(headings.flat().map(textOf))] };
  const body = grid.filter((row) => !isHeading(row)).map((row) => columns.map((column) => row.at(column)));
  const fits = (/** @type {string[]} */ row, /** @type {number} */ at) =>
    body[at].every((cell, column) => (cell && !typedIn(cell) ? reads(cell, row[column]) : (cell ? typedIn(cell) : '') === plain(row[column])));
  const taken = new Set();
  const isSomewhere = (/** @type {string[]} */ row) => body.some((_, at) => !taken.has(at) && fits(row, at) && taken.add(at));
  return {
    holds: exact ? body.length === rows.length && rows.every(fits) : rows.every(isSomewhere),
    shown: body.slice(0, MOST_ROWS_SHOWN).map((row) => row.map((cell) => (cell ? textOf(cell) || typedIn(cell) : '')).join(' | ')),
  };
}
