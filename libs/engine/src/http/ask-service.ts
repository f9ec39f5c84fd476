import { HooklineError } from '#contracts';
import { NoAnswer } from '#engine/bus';
import type { Bus } from '#engine/bus';

/** A pattern starts with the name of the service that answers it. */
export async function askService<Answer>(
  bus: Bus,
  pattern: string,
  request: object,
  patienceMs: number,
): Promise<Answer> {
  try {
    return (await bus.request(pattern, request, patienceMs)) as Answer;
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    const [service] = pattern.split('.');
    throw new HooklineError(
      'unavailable',
      `no ${service} is answering; start one with "hookline serve ${service}"`,
    );
  }
}
