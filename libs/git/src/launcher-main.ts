import type { LaunchAnswer, LaunchRequest } from './launcher.js';
import { runInGroup } from './run-in-group.js';

const running = new Map<number, AbortController>();

process.on('message', (request: LaunchRequest) => {
  const { id } = request;
  if ('abort' in request) {
    running.get(id)?.abort();
    return;
  }
  const stop = new AbortController();
  running.set(id, stop);
  void runInGroup(request.start, stop.signal)
    .catch((error: unknown) => ({ startError: { message: String(error) } }))
    .then((ending) => {
      running.delete(id);
      process.send?.({ id, ending } satisfies LaunchAnswer);
    });
});
process.on('disconnect', () => process.exit());
