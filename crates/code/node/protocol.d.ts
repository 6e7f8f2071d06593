// What Greenroom sends. `src/protocol.rs` is the other side.

interface OwnModule {
  /** Without it, Node reads the file itself. */
  code: string | null;
  isEsm: boolean;
  /** The project's own files, by how this one names them. */
  imports: Record<string, string>;
}

interface Load {
  root: string;
  entries: string[];
  modules: Record<string, OwnModule>;
}

interface Tab {
  endpoint: string;
  target: string;
  baseUrl: string | null;
  slowMo: number;
}

interface Call {
  index: number;
  arguments: ({ text: string; kind: string } | null)[];
  docString: string | null;
  table: string[][] | null;
  values: Record<string, unknown>;
  /** A unique name, with NUL in place of its word. */
  unique: string;
  scenario: { name: string; tags: string[] } | null;
  tab: Tab | null;
  /** In milliseconds. */
  toAct: number;
  toExpect: number;
}

interface Frame {
  path: string;
  line: number;
  column: number;
}

interface Failure {
  message: string;
  notes: string[];
  frames: Frame[];
  suspect?: string | null;
}

interface Answer {
  id: number;
  reply: { Ok: import('../../../npm/greenroom/index.js').ApiResponse } | { Err: Failure };
}

type Order = { turn: number } & (
  | ({ do: 'load' } & Load)
  | ({ do: 'call' } & Call)
  | ({ do: 'answer' } & Answer)
  | { do: 'cleanUp'; id: number }
  | { do: 'abandon' }
  | { do: 'end' }
);
