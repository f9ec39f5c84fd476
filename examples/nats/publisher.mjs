// An outside orchestrator, with nothing but a NATS client. The answer comes once the event is stored.
import { connect } from 'nats';

const nats = await connect({ servers: process.env.HOOKLINE_NATS_URL });
// With an id of its own, the event is safe to send again when no answer comes.
const event = { id: 'ticket-42-done', type: 'task:completed', data: { taskId: 'ticket-42' } };
const answer = (await nats.request('hookline.ingest', JSON.stringify(event), { timeout: 10_000 })).json();
await nats.close();

if (answer.code) throw new Error(answer.detail);
console.log(`stored at ${answer.position}${answer.duplicate ? ', earlier' : ''}`);
