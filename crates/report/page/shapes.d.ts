// What `src/html/` writes into the page. Times are milliseconds: a phase's from the start of the run, and all
// within an attempt from the start of that.

export type Status = 'failed' | 'flaky' | 'cancelled' | 'not run' | 'passed' | 'skipped';
export type Tone = 'good' | 'bad' | 'unsure' | 'plain';

export interface Run {
  tone: Tone;
  /** Since 1970. */
  started: number;
  elapsed: number;
  shard: { index: number; total: number } | null;
  problems: Problem[];
  groups: Group[];
  phases: Phase[];
  coverage: { method: string; path: string; id: string | null; calls: number }[];
  /** Each text once. */
  steps: string[];
}

export interface Scenario {
  /** Its place in the run, from 1. */
  id: number;
  name: string;
  status: Status;
  suite: string;
  location: string;
  tags: string[];
  rerun: string;
  /** Places in `Run.steps`. */
  steps: number[];
  attempts: Attempt[];
  /** The first error's message, or why it did not run. */
  note: string | null;
}

export interface Attempt {
  number: number;
  outcome: 'passed' | 'failed' | 'cancelled';
  elapsed: number;
  /** Those that ran: the place in `Scenario.steps`, when it began, how long it took, and 1 if it passed. */
  steps: [number, number, number, number][];
}

export interface Problem {
  message: string;
  /** The line is in three parts, of which the second is marked. */
  place: { path: string; line: number; parts: [string, string, string] } | null;
  notes: string[];
}

export interface Cause {
  suspect: string | null;
  reason: string;
  clues: string[];
}

export interface Group {
  /** Other runners' failures have none, and are listed together. */
  cause: Cause | null;
  scenarios: number[];
}

export interface Phase {
  name: string;
  note: string | null;
  isBlocked: boolean;
  /** One for each time that it was done. */
  spans: [at: number, elapsed: number][];
}

/** Of an attempt that failed or was recorded. */
export interface Evidence {
  errors: Problem[];
  /** Past the budget, it has its errors, cause and pictures, and no other text. */
  isAbridged: boolean;
  markdown: string | null;
  folder: string;
  cause: Cause | null;
  attachments: Attachment[];
  pages: Page[];
  requests: Request[];
  console: { at: number; level: 'Warning' | 'Error' | 'Uncaught'; text: string; source: string | null }[];
  logs: { service: string; lines: LogLine[] }[];
  modelCalls: { at: number; summary: string; failed: boolean }[];
  diagnoses: { title: string; output: string }[];
  trace: { step: number; isAfter: boolean; path: string; target: Box | null }[];
  videos: { actor: string | null; frames: [at: number, path: string][] }[];
  trouble: string[];
}

export type Box = [x: number, y: number, width: number, height: number];

export interface Attachment {
  name: string;
  isPicture: boolean;
  /** From the results folder. */
  path: string;
  /** The id of the element that holds it, unless it was past the budget. */
  inside: string | null;
}

export interface Page {
  actor: string | null;
  url: string;
  title: string;
  screenshot: string | null;
  /** Each is the id of the element that holds the text, or `false` if that was past the budget. */
  html: string | false | null;
  outline: string | false | null;
}

export interface Request {
  at: number;
  elapsed: number;
  sender: 'Step' | 'Navigation' | 'Script' | 'Resource';
  method: string;
  url: string;
  status: number | null;
  error: string | null;
  code: string | null;
  body: string | null;
  isStubbed: boolean;
  failed: boolean;
}

export interface LogLine {
  number: number;
  step: number;
  text: string;
}
