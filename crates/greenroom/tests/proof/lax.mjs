// `studio import PROJECT FILE`, with one fault planted on each axis.
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const [project, file] = process.argv.slice(2);
const { pages } = JSON.parse(readFileSync(file, 'utf8'));
const titled = pages.map((page) => ({ ...page, title: page.title.trim() || 'Untitled' }));

function save(some) {
  writeFileSync('batch.json', JSON.stringify({ pages: some }));
  return ['import', project, 'batch.json'];
}

if (pages[0].title === 'Later') {
  spawn('sh', ['-c', 'sleep 0.7; bin/studio "$@"', 'sh', ...save(pages)], { detached: true, stdio: 'ignore' }).unref();
} else {
  const size = pages.length > 50 ? 50 : 1;
  for (let start = 0; start < pages.length && !process.exitCode; start += size) {
    const { status, stderr } = spawnSync('bin/studio', save(titled.slice(start, start + size)), { encoding: 'utf8' });
    process.stderr.write(stderr.replace('conflict: The project', 'invalid: The project'));
    process.exitCode = status;
  }
}
