import { openBus } from '#engine/bus';
import { Settings } from '#workspace';

export async function natsProblem(): Promise<string | undefined> {
  const { natsUrl, namespace, nats } = new Settings();
  const bus = await openBus(natsUrl, namespace, () => undefined, nats);
  return bus.streamProblem().finally(() => bus.close());
}
