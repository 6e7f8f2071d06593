import { editor } from 'monaco-editor/editor/editor.api.js';

// Older versions, and other browsers, take input through a hidden textarea.
const editContext = !location.hash;
const view = editor.create(window.host, { value: 'Old\nwords', ariaLabel: 'Body', editContext });
window.showModel(() => view.getValue());
