// Serves `{ type: custom, handler: check-licences, params: { licences: [MIT] } }` from a process of your own.
import { connect } from 'hookline';

const ALLOWED = ['MIT', 'ISC', 'Apache-2.0'];

const hookline = await connect();
const handler = hookline.handle(
  'check-licences',
  ({ licences }) => {
    const refused = licences.filter((licence) => !ALLOWED.includes(licence));
    if (refused.length > 0) throw new Error(`not allowed: ${refused.join(', ')}`);
    return { checked: licences.length };
  },
  { concurrency: 8 },
);
process.once('SIGTERM', handler.close).once('SIGINT', handler.close);
