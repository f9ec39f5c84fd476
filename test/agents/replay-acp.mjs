// Plays an ACP agent's part from the recording that is its argument. It adds the client's answers to the file `answers`.
import { appendFileSync, readFileSync } from 'node:fs';
import process from 'node:process';
import { createInterface } from 'node:readline';

const received = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const next = async () => JSON.parse((await received.next()).value);
let request;
for (const line of readFileSync(process.argv[2], 'utf8').trim().split('\n')) {
  const { id, method } = JSON.parse(line);
  // An agent says nothing but while a request of its client is open.
  request ??= await next();
  process.stdout.write(`${line}\n`);
  if (method === undefined) request = undefined;
  else if (id !== undefined) appendFileSync('answers', `${(await next()).result.outcome.optionId}\n`);
}
