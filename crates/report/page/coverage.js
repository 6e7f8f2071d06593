// Which of the API's operations the run called.

import { run } from './data.js';
import { h } from './dom.js';
import { section, table } from './parts.js';
import { counted } from './words.js';

export function coverageView() {
  const parts = {
    'Never called': run.coverage.filter(({ calls }) => calls === 0),
    Called: run.coverage.filter(({ calls }) => calls > 0).sort((one, other) => other.calls - one.calls),
  };
  return Object.entries(parts).map(([title, operations]) => {
    const rows = operations.map(({ method, path, id, calls }) => [
      h('code', {}, h('b', 'method', method), ' ', path),
      id,
      calls.toLocaleString('en'),
    ]);
    const share = `${rows.length} of ${counted(run.coverage.length, 'operation')}`;
    return rows.length > 0 && section(title, share, table(title, ['Operation', 'Id', 'Calls'], rows));
  });
}
