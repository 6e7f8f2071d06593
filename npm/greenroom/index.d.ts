// Steps in TypeScript or JavaScript. When they run, Greenroom itself provides this module.

import type { BrowserContext, Expect, Page } from '@playwright/test';

/** The first argument of every step and hook. Name what you use, as in `({ page }) => …`: only that is set up. */
export interface Fixtures {
  /** The current actor's current tab. */
  page: Page;
  /** The current actor's tabs and cookies. */
  context: BrowserContext;
  /** Playwright's, waiting as long as Greenroom's own checks do. */
  expect: Expect;
  vars: Vars;
  api: Api;
  /** Runs `undo` when the scenario has ended, however it ended: last in, first out, together with `afterwards` steps. */
  cleanup(undo: () => unknown): void;
  /** There is none in a seed or a sign-in. */
  scenario?: { name: string; tags: string[] };
}

/** The scenario's values. What a step sets here is `{{name}}` in later steps. Declare your own names by merging into this interface. */
export interface Vars {
  readonly env: Readonly<Record<string, string | undefined>>;
  /** `vars.unique.project` is `{{unique.project}}`. */
  readonly unique: Readonly<Record<string, string>>;
  [name: string]: any;
}

/** Greenroom's API client, signed in as the current actor. A call throws on a status that it does not expect. */
export interface Api {
  get<Body = any>(path: string, options?: ApiOptions): Promise<ApiResponse<Body>>;
  head(path: string, options?: ApiOptions): Promise<ApiResponse>;
  delete<Body = any>(path: string, options?: ApiOptions): Promise<ApiResponse<Body>>;
  post<Body = any>(path: string, json?: unknown, options?: ApiOptions): Promise<ApiResponse<Body>>;
  put<Body = any>(path: string, json?: unknown, options?: ApiOptions): Promise<ApiResponse<Body>>;
  patch<Body = any>(path: string, json?: unknown, options?: ApiOptions): Promise<ApiResponse<Body>>;
  /** By its `operationId` in the OpenAPI document. Its parameters go in `fields`. */
  call<Body = any>(operation: string, json?: unknown, options?: ApiOptions): Promise<ApiResponse<Body>>;
}

export interface ApiOptions {
  /** By default, any 2xx. */
  expecting?: number;
  headers?: Record<string, string>;
  /** The query of a GET; otherwise a form, in place of JSON. */
  fields?: Record<string, string | number | boolean | undefined>;
  /** Paths from the config's folder, sent as a multipart form. */
  files?: Record<string, string>;
}

export interface ApiResponse<Body = any> {
  status: number;
  /** By their names in lower case. */
  headers: Record<string, string>;
  /** Parsed if it is JSON, and otherwise text. Of an event stream, every `{ event, data }`. */
  body: Body;
}

/** The table under a step. */
export interface DataTable {
  raw(): string[][];
  /** All but the first. */
  rows(): string[][];
  /** An object for each row, with the first row as its keys. */
  hashes(): Record<string, string>[];
  /** Of a table with two columns: the first as keys, and the second as values. */
  rowsHash(): Record<string, string>;
}

/** `phrase` is a Cucumber Expression or a regular expression. `body` gets its parameters, and then a doc string or a table. */
export type DefineStep = (phrase: string | RegExp, body: (fixtures: Fixtures, ...parameters: any[]) => unknown) => void;

export interface DefineHook {
  (body: (fixtures: Fixtures) => unknown): void;
  /** For the scenarios that match a tag expression, such as `@canvas and not @slow`. */
  (tags: string | { tags: string }, body: (fixtures: Fixtures) => unknown): void;
}

export const Given: DefineStep;
export const When: DefineStep;
export const Then: DefineStep;
/** Runs before a scenario's first step. */
export const Before: DefineHook;
/** Runs when a scenario has ended, however it ended, after its cleanups. */
export const After: DefineHook;

/** Adds `{name}` to Cucumber Expressions. `transformer` gets the regexp's groups, or else all that it matched. */
export function defineParameterType(type: {
  name: string;
  regexp: RegExp | string | (RegExp | string)[];
  transformer?: (...groups: string[]) => unknown;
}): void;
