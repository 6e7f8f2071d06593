import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import 'prosemirror-view/style/prosemirror.css';

const doc = schema.node('doc', null, ['Old', 'words'].map((text) => schema.node('paragraph', null, schema.text(text))));
const view = new EditorView(window.host, { state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }), attributes: { 'aria-label': 'Body' } });
window.showModel(() => view.state.doc.textBetween(0, view.state.doc.content.size, '\n'));
