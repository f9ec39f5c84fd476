// A listener with nothing but a NATS client. JetStream keeps its place.
import { AckPolicy, connect } from 'nats';

// nats.js takes no credentials in a URL.
const url = new URL(process.env.HOOKLINE_NATS_URL);
const [user, pass] = [url.username, url.password].map(decodeURIComponent);
const nats = await connect({ servers: url.host, ...(pass ? { user, pass } : user && { token: user }) });
const { consumers } = await nats.jetstreamManager();
await consumers.add('hookline_events', {
  durable_name: 'audit',
  filter_subject: 'hookline.events.task.completed',
  ack_policy: AckPolicy.Explicit,
});

const audit = await nats.jetstream().consumers.get('hookline_events', 'audit');
for await (const message of await audit.consume()) {
  const { position, data } = message.json();
  console.log(`${position}: ${data.taskId} is done`);
  message.ack();
}
