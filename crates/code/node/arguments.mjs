// What a step's function gets after its first argument.

import greenroom from './greenroom.cjs';

const NUMBERS = ['int', 'byte', 'short', 'long', 'float', 'double'];

/** @param {Call} call */
export async function argumentsOf(call) {
  const inLine = await Promise.all(call.arguments.map((argument) => (argument ? convert(argument) : undefined)));
  return [...inLine, ...(call.docString === null ? [] : [call.docString]), ...(call.table ? [dataTable(call.table)] : [])];
}

/** The phrase has matched the step as it is written, so what a placeholder stands for is checked only now. @param {{ text: string, kind: string }} argument */
function convert({ text, kind }) {
  const unfit = () => new Error(`"${text}" does not fit {${kind}}`);
  const type = greenroom.registry.types.get(kind);
  if (type) {
    const found = type.regexps.map((source) => new RegExp(`^(?:${source})$`, /\\p\{/.test(source) ? 'u' : '').exec(text)).find(Boolean);
    if (!found) throw unfit();
    return type.transformer ? type.transformer(...(found.length > 1 ? found.slice(1) : found)) : text;
  }
  if (kind === 'biginteger') return BigInt(text);
  if (!NUMBERS.includes(kind)) return text;
  const number = text.trim() ? Number(text) : NaN;
  if (!(['float', 'double'].includes(kind) ? Number.isFinite : Number.isSafeInteger)(number)) throw unfit();
  return number;
}

/** @param {string[][]} cells @returns {import('../../../npm/greenroom/index.js').DataTable} */
function dataTable(cells) {
  const [header, ...rows] = cells;
  return {
    raw: () => cells,
    rows: () => rows,
    hashes: () => rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at]]))),
    rowsHash() {
      if (header.length !== 2) throw new Error('rowsHash() needs a table with two cells in each row');
      return Object.fromEntries(cells);
    },
  };
}
