// What `src/webdriver/evaluate.rs` says with each call.

interface Call {
  isInner: boolean;
  /** Whether the proxy is fetching a document. */
  isAwaited: boolean;
  barrier: boolean;
  /** The earlier call whose answer is wanted. */
  resume: { document: string; pending: number } | null;
}
