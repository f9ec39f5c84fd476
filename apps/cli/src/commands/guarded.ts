import { randomUUID } from 'node:crypto';
import { hasCode } from '#contracts';
import type { TaskDetail } from '#contracts';
import type { CommandOptions, Hookline } from '#sdk';
import type { Output } from '../output/output.js';
import { connectAsUser } from './command.js';
import { reconnecting } from './reconnecting.js';

const LOOK_MS = 1000;

/**
 * Makes a transition, whose answer waits for its guards. While they run it says so, and why if they cannot;
 * and once it has seen them, it sits out a restart of the server and joins them again.
 */
export async function guarded<Answer>(
  output: Output,
  transition: (hookline: Hookline, once: CommandOptions) => Promise<Answer>,
  look: (hookline: Hookline) => Promise<Pick<TaskDetail, 'guarding'>>,
): Promise<Answer> {
  const hookline = connectAsUser();
  const once = { idempotencyKey: randomUUID() };
  const said = new Set<string>();

  const describe = async (): Promise<void> => {
    const { guarding } = await look(hookline);
    if (!guarding) return;
    const { waiting, items } = await hookline.events.progress(guarding.eventId);
    const current = items.find(({ completedAt }) => completedAt === undefined);
    const obstacle = waiting ?? current?.waiting;
    const note = `Waiting for ${current ? `guard "${current.hookName}"` : 'guards'}${obstacle === undefined ? '' : `: ${obstacle}`}`;
    if (!said.has(note)) output.note(note);
    said.add(note);
  };
  // Only a courtesy: whatever makes it fail is reported by the transition itself.
  const looking = setInterval(() => void describe().catch(() => undefined), LOOK_MS);

  try {
    return await transition(hookline, once);
  } catch (error) {
    if (said.size === 0 || !hasCode(error, 'unavailable')) throw error;
    return await reconnecting(output, () => transition(connectAsUser(), once));
  } finally {
    clearInterval(looking);
  }
}
