import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';

const editor = createEditor();
Object.assign(window.host, { contentEditable: true, ariaLabel: 'Body' });
editor.setRootElement(window.host);
registerRichText(editor);
editor.update(() => $getRoot().append(...['Old', 'words'].map((text) => $createParagraphNode().append($createTextNode(text)))));
window.showModel(() => editor.getEditorState().read(() => $getRoot().getChildren().map((block) => block.getTextContent()).join('\n')));
