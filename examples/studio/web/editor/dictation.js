// Voice input: one press starts the microphone, and the next sends the recording to be transcribed.
import * as api from '../api.js';
import { attempt } from '../dom.js';

/** @type {(button: HTMLButtonElement, place: Element, heard: (text: string) => void) => void} */
export function dictation(button, place, heard) {
  const idle = button.textContent;
  /** @type {MediaRecorder | undefined} */
  let recorder;
  let busy = false;

  async function dictate() {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
      throw new api.ApiError({ code: 'no_microphone', message: 'Allow Studio to use a microphone, then try again.' });
    });
    let left = false;
    const leave = () => {
      left = true;
      recorder?.stop();
    };
    /** @type {Blob[]} */
    const parts = [];
    await new Promise((onstop) => {
      recorder = Object.assign(new MediaRecorder(stream), { onstop });
      recorder.ondataavailable = ({ data }) => {
        parts.push(data);
        // Offered only once there is sound to send.
        if (data.size > 0) button.textContent = 'Stop recording';
      };
      recorder.start(100);
      addEventListener('popstate', leave);
    });
    removeEventListener('popstate', leave);
    for (const track of stream.getTracks()) track.stop();
    // Leaving the page ends the recording and sends nothing.
    if (left) return;

    button.textContent = 'Transcribing…';
    const [type, extension] = /^\w+\/(\w+)/.exec(parts[0].type) ?? ['audio/webm', 'webm'];
    heard((await api.transcribe(new File(parts, `speech.${extension}`, { type }))).text);
  }

  button.onclick = attempt(place, async () => {
    if (busy) return recorder?.stop();
    busy = true;
    button.textContent = 'Starting…';
    await dictate().finally(() => {
      busy = false;
      button.textContent = idle;
    });
  });
}
