// What `src/webdriver/evaluate.rs` says with each call.

interface Call {
  isInner: boolean;
  /** Whether the browser takes no proxy, so that a page without the script is one that no guard sees. */
  hasAliases: boolean;
  /** Whether the proxy is fetching a document. */
  isAwaited: boolean;
  barrier: boolean;
  /** Where the focus belongs, if the driver has been in a frame since it was last put there. */
  focus: { isHere: boolean; since: number } | null;
  /** The earlier call whose answer is wanted. */
  resume: { document: string; pending: number } | null;
}
