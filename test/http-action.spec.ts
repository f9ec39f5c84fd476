import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { httpExecutor } from '#actions/http';
import { performed } from './harness/perform.js';
import { Receiver } from './harness/receiver.js';

const server = new Receiver();
const data = { title: 'a "b"\n& c=é/?#', count: 3, tags: ['x'] };
const run = (action: object, occasion = {}) =>
  performed(
    httpExecutor,
    '.',
    { url: `${server.url}/in`, ...action },
    { data, config: { secrets: ['CHAT_URL'] }, ...occasion },
  );
const last = () => server.requests.at(-1);

beforeAll(() => server.start());
afterAll(() => {
  server.stop();
});

it('posts JSON under a key that every attempt shares, and gives the answer to later actions', async () => {
  server.replies.push({ status: 201, body: { id: 7 } });
  const action = { body: { text: 'Done: {{title}}', count: '{{count}}' } };
  expect((await run(action, { job: 'execution/1' })).output).toEqual({
    statusCode: 201,
    text: '{"id":7}',
    data: { id: 7 },
  });
  await run(action, { job: 'execution/1', attempt: 2 });
  const sent = {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'idempotency-key': 'execution/1/0' },
    body: JSON.stringify({ text: `Done: ${data.title}`, count: 3 }),
  };
  expect(server.requests.slice(-2)).toMatchObject([sent, sent]);
});

it('keeps a value one value in JSON text, a form, a path and a query', async () => {
  await run({ body: '{"a": "is {{title}}", "b": {{title}}, "c": {{count}}, "d": {{json tags}}}' });
  expect(JSON.parse(last()?.body ?? '')).toEqual({ a: `is ${data.title}`, b: data.title, c: 3, d: ['x'] });
  for (const body of ['a={{title}}', { a: '{{title}}' }]) {
    await run({ method: 'PUT', headers: { 'Content-Type': 'application/x-www-form-urlencoded' }, body });
    expect([...new URLSearchParams(last()?.body)]).toEqual([['a', data.title]]);
  }
  await run({ url: `${server.url}/t/{{title}}?q={title}` });
  expect(last()).toMatchObject({
    method: 'GET',
    url: `/t/${encodeURIComponent(data.title)}?q=${encodeURIComponent(data.title)}`,
  });
});

it('lets only a secret choose the host, and keeps it out of the record', async () => {
  process.env.CHAT_URL = `${server.url}/services/abc`;
  server.replies.push({ status: 404, body: { missing: process.env.CHAT_URL } });
  expect((await run({ url: '{{secrets.CHAT_URL}}' })).output).toMatchObject({ data: { missing: '***' } });
  expect(last()?.url).toBe('/services/abc');

  const sent = server.requests.length;
  for (const url of ['{{title}}', 'http://{title}/in', `${server.url}{{title}}`])
    await expect(run({ url })).rejects.toThrow(/only a declared secret/);
  process.env.CHAT_URL = server.url;
  expect((await run({ url: '{{secrets.CHAT_URL}}{{count}}' })).error).toMatch(/only a declared secret/);
  expect((await run({ url: `${server.url}/a/{{up}}/b` }, { data: { up: '..' } })).error).toMatch(
    /cannot have/,
  );
  expect((await run({ headers: { 'x-title': '{{title}}' } })).error).toMatch(/"x-title" must be one line/);
  expect(server.requests).toHaveLength(sent);
});

it.each([
  [{ status: 429, headers: { 'retry-after': '3' } }, { retryAfter: 3000 }],
  [{ status: 503 }, {}],
  [{ status: 400 }, { permanent: true }],
  [{ status: 307, headers: { location: '/elsewhere' } }, { permanent: true }],
])('tells from %j whether another attempt can help', async (reply, advice) => {
  server.replies.push(reply);
  const { error, output: _, ...outcome } = await run({});
  expect(outcome).toEqual({ status: 'failed', ...advice });
  expect(error).toContain(`answered ${reply.status}`);
});
