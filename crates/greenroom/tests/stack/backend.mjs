// A backend that answers every request with what it is really connected to.

import { execFileSync } from 'node:child_process';
import { createServer } from 'node:http';

const { PORT, MODE, DATABASE_URL, REDIS_URL } = process.env;
const ask = (program, ...words) => execFileSync(program, words, { encoding: 'utf8' }).trim();

createServer((request, response) => {
  const database = ask('psql', '-XAtc', 'select current_database()', DATABASE_URL);
  const redis = ask('redis-cli', '-u', REDIS_URL, 'config', 'get', 'dbfilename').split('\n')[1];
  response.end(JSON.stringify({ mode: MODE, database, redis }));
}).listen(Number(PORT), '127.0.0.1');
