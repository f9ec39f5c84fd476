// An outside orchestrator, with nothing but a NATS client. The answer comes once the event is stored.
import { connect } from 'nats';

// nats.js takes no credentials in a URL.
const url = new URL(process.env.HOOKLINE_NATS_URL);
const [user, pass] = [url.username, url.password].map(decodeURIComponent);
const nats = await connect({ servers: url.host, ...(pass ? { user, pass } : user && { token: user }) });
// With an id of its own, the event is safe to send again when no answer comes.
const event = { id: 'ticket-42-done', type: 'task:completed', data: { taskId: 'ticket-42' } };
const answer = (await nats.request('hookline.ingest', JSON.stringify(event), { timeout: 10_000 })).json();
await nats.close();

if (answer.code) throw new Error(answer.detail);
console.log(`stored at ${answer.position}${answer.duplicate ? ', earlier' : ''}`);
