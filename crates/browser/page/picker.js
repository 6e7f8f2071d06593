// `showOpenFilePicker` opens a chooser that no protocol can answer, so it is given a file input's.

/** @param {File} file */
const handleOf = (file) => ({ kind: 'file', name: file.name, getFile: async () => file });

/** @param {{ multiple?: boolean }} [options] */
function showOpenFilePicker(options) {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: !!options?.multiple });
  return new Promise((resolve, reject) => {
    input.onchange = () => resolve([...(input.files ?? [])].map(handleOf));
    input.oncancel = () => reject(new DOMException('The user aborted a request.', 'AbortError'));
    input.click();
  });
}

if ('showOpenFilePicker' in window) Object.assign(window, { showOpenFilePicker });
