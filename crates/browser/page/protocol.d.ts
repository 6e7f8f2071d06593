// What passes between the page and `src/script.rs`.

interface Pattern {
  source: string;
  flags: string;
}

interface Phrase {
  ordinal?: { nth: number } | 'last' | null;
  name?: string | Pattern | null;
  kind: string;
  containing?: string | null;
  within?: Phrase | null;
}

interface Point {
  x: number;
  y: number;
}

type Action =
  | { verb: 'click' | 'doubleClick' | 'rightClick' | 'dragTo' }
  | { verb: 'hover' }
  | { verb: 'clickOutside' }
  | { verb: 'scrollTo' }
  | { verb: 'upload'; value: string[] }
  | { verb: 'selectMany'; value: string[] }
  | { verb: 'check'; value: boolean }
  | { verb: 'select' | 'fill' | 'type' | 'compose'; value: string };

type Check =
  | { test: 'seen'; of: Phrase }
  | { test: 'text' | 'url' | 'urlContains' | 'title'; of: string }
  | { test: 'urlMatches'; of: Pattern }
  | { test: 'count'; of: [Phrase, number] }
  | { test: 'texts'; of: [Phrase, string[]] }
  | { test: 'rows'; of: [Phrase, Table] }
  | { test: 'state' | 'contains' | 'value' | 'description'; of: [Phrase, string] }
  | { test: 'attribute' | 'style'; of: [Phrase, string, string] };

interface Table {
  headers: string[];
  rows: string[][];
  exact: boolean;
}

type Reading = { part: 'text' | 'value' | 'role' } | { part: 'attribute'; name: string } | { part: 'url'; name: Pattern | null };

interface FrameText {
  lines: string;
  drawn: string;
}

type Question =
  | { ask: 'parsed' | 'apply' | 'delivered' | 'accepts' | 'drawn' }
  | { ask: 'paste'; text: string }
  | { ask: 'settled'; since: number; open: Record<string, boolean> }
  | { ask: 'holds'; check: Check; wanted: boolean; needsContent: boolean }
  | { ask: 'enter'; element: Phrase }
  | { ask: 'prepare'; element: Phrase; action: Action }
  | { ask: 'through'; element: Phrase; point: Point }
  | { ask: 'spot'; element: Phrase; free: boolean }
  | { ask: 'place'; element: Phrase; inner: DOMRectInit | null }
  | { ask: 'read'; element: Phrase; reading: Reading }
  | { ask: 'gather'; elements: Phrase[]; embedded: boolean }
  | { ask: 'advance'; offset: number }
  | { ask: 'toggled'; element: Phrase; wanted: boolean };

type Means =
  | { by: 'nothing' | 'script' | 'files' }
  | { by: 'zone'; button: boolean; clickable: boolean }
  | { by: 'pointer'; point: Point }
  | { by: 'keyboard'; editor: boolean }
  | { by: 'code'; hadFocus: boolean }
  | { by: 'option'; closed: boolean };

/** What `activity.js` says of one piece of unfinished work. A timer has no `request`. */
interface Unfinished {
  origin: number;
  request?: string;
  /** Of an answer on a socket or an event stream: when it is no longer followed. */
  limit?: number;
}

interface SavedOrigin {
  localStorage: { name: string; value: string }[];
  sessionStorage?: SavedOrigin['localStorage'];
  indexedDB?: SavedDatabase[];
}

interface SavedKeyPath {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}

interface SavedDatabase {
  name: string;
  version: number;
  stores: (SavedKeyPath & {
    autoIncrement: boolean;
    indexes: (SavedKeyPath & IDBIndexParameters)[];
    records: { key?: IDBValidKey; keyEncoded?: unknown; value?: unknown; valueEncoded?: unknown }[];
  })[];
}
