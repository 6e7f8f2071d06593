import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({ parent: window.host, doc: 'Old\nwords', extensions: [basicSetup, EditorView.contentAttributes.of({ 'aria-label': 'Body' })] });
window.showModel(() => view.state.doc.toString());
