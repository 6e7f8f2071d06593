// Draws blocks into the preview's frame.
import { fileUrl } from '../api.js';
import { element } from '../dom.js';

const TAGS = { heading: 'h2', text: 'p', quote: 'blockquote' };
const STYLES = { plain: 'span', bold: 'strong', highlighted: 'mark' };

/** @type {(frame: HTMLIFrameElement, blocks: import('../api.js').Block[]) => void} */
export function showPreview(frame, blocks) {
  frame.contentDocument?.querySelector('article')?.replaceChildren(...blocks.flatMap(draw));
}

/** @param {import('../api.js').Block} block */
function draw({ type, text, style = 'plain', file_id = '' }) {
  if (type === 'image') return element('img', { src: fileUrl(file_id), alt: text });
  return text.trim() ? element(TAGS[type], {}, element(STYLES[style], {}, text)) : [];
}
