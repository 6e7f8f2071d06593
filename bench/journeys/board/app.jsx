// Board's one page, made of whichever controls it is given.
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

/** @typedef {{ id: number, title: string, priority: string, done: boolean }} Task */
/** @typedef {import('react').ComponentType<any>} Control */
/** @typedef {Record<'Button' | 'Field' | 'Choice' | 'Checkbox' | 'Table' | 'Row' | 'Cell', Control>} Controls */

const api = `/api/${location.pathname.split('/')[2]}`;

/** @param {Controls} controls */
function Board({ Button, Field, Choice, Checkbox, Table, Row, Cell }) {
  const [tasks, setTasks] = useState(/** @type {Task[] | null} */ (null));
  const [draft, setDraft] = useState(/** @type {Task | null} */ (null));
  const [search, setSearch] = useState('');
  useEffect(() => void fetch(api).then((reply) => reply.json()).then(setTasks), []);
  if (!tasks) return <p>Loading</p>;

  /** @param {Task} task */
  async function save(task) {
    setTasks((all) => all && all.map((other) => (other.id === task.id ? task : other)));
    const reply = await fetch(`${api}/${task.id}`, { method: 'PUT', body: JSON.stringify(task) });
    setTasks(await reply.json());
    setDraft(null);
  }

  /** @param {(value: string) => void} set @returns {(event: import('react').ChangeEvent<HTMLInputElement>) => void} */
  const typed = (set) => (event) => set(event.target.value);
  return (
    <main>
      <h1>Tasks</h1>
      <Field label="Search" value={search} onChange={typed(setSearch)} />
      <Button onClick={() => setDraft({ id: tasks.length, title: '', priority: 'Low', done: false })}>New task</Button>
      {draft && (
        <section aria-label="Task">
          <Field label="Title" value={draft.title} onChange={typed((title) => setDraft({ ...draft, title }))} />
          <Choice label="Priority" value={draft.priority} onChange={typed((priority) => setDraft({ ...draft, priority }))}>
            <option>Low</option>
            <option>High</option>
          </Choice>
          <Button onClick={() => save(draft)}>Save</Button>
        </section>
      )}
      <Table>
        <tbody>
          {tasks.filter((task) => task.title.includes(search)).map((task) => (
            <Row key={task.id}>
              <Cell>{task.title}</Cell>
              <Cell>{task.priority}</Cell>
              <Cell><Checkbox label="Done" checked={task.done} onChange={() => save({ ...task, done: !task.done })} /></Cell>
            </Row>
          ))}
        </tbody>
      </Table>
      <p role="status">{tasks.filter((task) => task.done).length} done</p>
    </main>
  );
}

/** @param {Controls} controls */
export function start(controls) {
  createRoot(/** @type {Element} */ (document.getElementById('root'))).render(<Board {...controls} />);
}
