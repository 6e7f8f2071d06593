// The chat with the assistant. Each run is drawn from its events, as they were stored or as they arrive.
import * as api from '../api.js';
import { attempt, clone, element, find, onSubmit } from '../dom.js';

/** @type {Record<string, string>} */
const TOOLS = { analyze_visuals: 'Look at the picture', generate_image: 'Make a picture' };
const STATUSES = {
  running: 'Thinking…',
  waiting_external: 'Waiting for the picture…',
  completed: '',
  stopped: 'Stopped',
  failed: 'The assistant could not answer. Try again.',
};
const FINAL = ['completed', 'stopped', 'failed'];

/**
 * @param {HTMLElement} section
 * @param {{ projectId: string, runs: api.Run[], madeFile: () => unknown }} chat
 */
export function assistantChat(section, { projectId, runs, madeFile }) {
  const log = find(section, 'div', '[role=log]');
  const form = find(section, 'form');
  const message = find(form, 'textarea');
  const send = find(form, 'button', '[name=send]');
  const stop = find(form, 'button', '[name=stop]');
  const status = find(form, 'p');

  /** @type {(run: api.Run, event: api.RunEvent, reply: HTMLElement) => void} */
  function show(run, event, reply) {
    if (event.type === 'text') {
      if (!reply.lastElementChild?.matches('p')) reply.append(element('p', {}));
      reply.lastElementChild?.append(event.text);
    } else if (event.type === 'tool_call') {
      const card = find(clone('tool'), 'div');
      find(card, 'strong').textContent = TOOLS[event.tool] ?? event.tool;
      card.dataset.call = event.call_id;
      reply.append(card);
    } else if (event.type === 'tool_result') {
      const { summary, error, file_id } = event.result;
      const picture = file_id && element('img', { src: api.fileUrl(file_id), alt: 'Generated picture' });
      find(reply, 'div', `[data-call=${CSS.escape(event.call_id)}]`).append(picture || element('p', {}, summary ?? error ?? ''));
    } else {
      if (document.activeElement === stop && FINAL.includes(event.type)) message.focus();
      status.textContent = STATUSES[event.type];
      stop.hidden = FINAL.includes(event.type);
      send.hidden = !stop.hidden;
      stop.onclick = attempt(form, () => api.stopRun(run.id));
    }
    log.scrollTop = log.scrollHeight;
  }

  /** @param {api.Run} run */
  function follow(run) {
    const turn = clone('run');
    const reply = find(turn, 'div', '.reply');
    find(turn, 'p').textContent = run.input;
    log.append(turn);
    for (const event of run.events) show(run, event, reply);
    if (run.events.some(({ type }) => FINAL.includes(type))) return;

    const stream = api.runEvents(run.id);
    stream.onmessage = ({ data, lastEventId }) => {
      // A stream starts from the first event, also when it reconnects.
      if (Number(lastEventId) < run.events.length) return;
      const event = JSON.parse(data);
      run.events.push(event);
      show(run, event, reply);
      if (event.result?.file_id) madeFile();
      if (FINAL.includes(event.type)) stream.close();
    };
    addEventListener('popstate', () => stream.close(), { once: true });
  }

  runs.forEach(follow);
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  onSubmit(form, async () => {
    if (send.hidden) return;
    follow(await api.startRun(projectId, message.value));
    message.value = '';
    message.focus();
  });
  message.onkeydown = (event) => {
    // The Enter that commits an input method's text is not meant to send it.
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
}
