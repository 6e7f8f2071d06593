// Input that Firefox can make and WebDriver cannot ask for. It runs at a page with the browser's own rights, so each
// event is the browser's own.

/** @type {any} */
const { Components, windowUtils } = globalThis;
const { classes, interfaces } = Components;

/** Every key that an input method takes for itself has this code. */
const TAKEN_BY_IME = 229;

/** What lasts from call to call, as long as the document does. @type {{ method?: any, over?: Element | null, effect?: string }} */
const kept = (/** @type {any} */ (globalThis).kept ??= {});

function inputMethod() {
  kept.method ??= classes['@mozilla.org/text-input-processor;1'].createInstance(interfaces.nsITextInputProcessor);
  kept.method.beginInputTransactionForTests(window);
  return kept.method;
}

/** Through shadow roots and frames, with the point in its own document. @param {any} view @param {Point} point @returns {[Element | null, Point]} */
function under(view, { x, y }) {
  let target = view.document.elementFromPoint(x, y);
  for (let inner; (inner = target?.openOrClosedShadowRoot?.elementFromPoint(x, y)) && inner !== target && !inner.containingShadowRoot?.isUAWidget(); ) target = inner;
  const frame = target?.contentWindow;
  if (!frame) return [target, { x, y }];
  return under(frame, { x: x + view.mozInnerScreenX - frame.mozInnerScreenX, y: y + view.mozInnerScreenY - frame.mozInnerScreenY });
}

/** Gives the effect that the app has accepted. @param {string} type @param {any} target @param {Point} point @param {Element | null} [other] */
function send(type, target, { x, y }, other) {
  const view = target?.ownerDocument.defaultView;
  if (!view) return 'none';
  const dataTransfer = windowUtils.dragSession.dataTransfer.mozCloneForEvent(`on${type}`);
  dataTransfer.dropEffect = type === 'drop' ? kept.effect : (dataTransfer.effectAllowed.toLowerCase().match(/copy|link|move|none/)?.[0] ?? 'move');
  const place = { clientX: x, clientY: y, screenX: x + view.mozInnerScreenX, screenY: y + view.mozInnerScreenY };
  const relatedTarget = other?.ownerDocument === view.document ? other : null;
  const event = new view.DragEvent(type, { ...place, view, relatedTarget, dataTransfer, bubbles: true, cancelable: true, composed: true });
  if (target.dispatchEvent(event)) return 'none';
  const allowed = windowUtils.dragSession.dataTransfer.effectAllowed.toLowerCase();
  return ['all', 'uninitialized'].includes(allowed) || allowed.includes(dataTransfer.dropEffect) ? dataTransfer.dropEffect : 'none';
}

/** @param {Point} point */
function hover(point) {
  const [target, place] = under(window, point);
  if (target !== kept.over) {
    send('dragenter', target, place, kept.over);
    send('dragleave', kept.over, place, target);
  }
  kept.over = target;
  kept.effect = send('dragover', target, place);
}

function beginDrag() {
  const service = classes['@mozilla.org/widget/dragservice;1'].getService(interfaces.nsIDragService);
  service.startDragSessionForTests(window, service.DRAGDROP_ACTION_COPY);
  return windowUtils.dragSession;
}

/** Drops where that is welcome, and otherwise leaves. @param {Point | null} point */
function endDrag(point) {
  const session = windowUtils.dragSession;
  const effect = (point && kept.effect) ?? 'none';
  send(effect === 'none' ? 'dragleave' : 'drop', kept.over, under(window, point ?? { x: 0, y: 0 })[1]);
  kept.over = kept.effect = undefined;
  session.dragAction = interfaces.nsIDragService[`DRAGDROP_ACTION_${effect.toUpperCase()}`];
  session.dataTransfer.dropEffect = effect;
  session.endDragSession(true);
}

export const input = {
  /** @param {string} text */
  async insert(text) {
    const field = classes['@mozilla.org/focus-manager;1'].getService(interfaces.nsIFocusManager).focusedElement;
    // Rich text would get a line break where the other engines begin a paragraph.
    for (const [at, line] of (field?.matches('input, textarea') ? [text] : text.split('\n')).entries()) {
      // An editor that keeps a model of its own draws it in a microtask.
      if (at) await (field?.ownerDocument.defaultView ?? window).docShell.doCommand('cmd_insertParagraph');
      if (line) await windowUtils.sendContentCommandEvent('insertText', null, line);
    }
  },

  /** A key that brings the composition to this text. @param {string} text */
  compose(text) {
    const method = inputMethod();
    method.setPendingCompositionString(text);
    method.appendClauseToPendingComposition(text.length, method.ATTR_RAW_CLAUSE);
    method.setCaretInPendingComposition(text.length);
    method.flushPendingComposition(new KeyboardEvent('', { key: 'Process', keyCode: TAKEN_BY_IME }));
  },

  /** The Enter that ends it. @param {string} text */
  commit(text) {
    const method = inputMethod();
    const enter = new KeyboardEvent('', { key: 'Enter', code: 'Enter', keyCode: TAKEN_BY_IME });
    method.commitCompositionWith(text, enter, method.KEY_DONT_MARK_KEYDOWN_AS_PROCESSED);
  },

  /** This and `drop` say whether there is an HTML drag. @param {Point} point */
  dragOver(point) {
    const session = windowUtils.dragSession;
    if (!session) return false;
    send('drag', session.sourceNode, point);
    hover(point);
    return true;
  },

  /** @param {Point | null} point */
  drop(point) {
    if (!windowUtils.dragSession) return false;
    endDrag(point);
    // WebDriver's button is still down. Its release ends this empty drag, where it would otherwise be a click.
    beginDrag();
    return true;
  },

  /** @param {string[]} types @param {Point} point @param {string[]} paths */
  async dragFiles(types, point, paths) {
    if (!types.includes('dragover')) return endDrag(types.includes('drop') ? point : null);
    const data = /** @type {any} */ (new DataTransfer());
    for (const [at, path] of paths.entries()) data.mozSetDataAt('application/x-moz-file', await Reflect.get(File, 'createFromFileName')(path), at);
    data.effectAllowed = 'all';
    beginDrag().dataTransfer = data;
    hover(point);
  },
};
