import type { Bus, NatsOptions } from './bus.js';
import { InProcessBus } from './in-process-bus.js';

export async function openBus(
  natsUrl: string | undefined,
  namespace: string,
  warn: (message: string) => void,
  options: NatsOptions = {},
): Promise<Bus> {
  if (natsUrl === undefined) return new InProcessBus();
  const { JetStreamBus } = await import('./jetstream/jetstream-bus.js');
  return JetStreamBus.connect(natsUrl, namespace, warn, options);
}
