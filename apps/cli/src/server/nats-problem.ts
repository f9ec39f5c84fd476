import { openBus } from '#engine/bus';
import { Settings } from '#workspace';

/** Connects as a service would, and says what is wrong with the stream of events. A failure to connect throws. */
export async function natsProblem(): Promise<string | undefined> {
  const { natsUrl, namespace, nats } = new Settings();
  const bus = await openBus(natsUrl, namespace, () => undefined, nats);
  return bus.streamProblem().finally(() => bus.close());
}
