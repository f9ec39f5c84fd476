import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskDetail } from '#attention/api';
import { hasCode } from '#contracts';
import { Hookline } from '#sdk';
import type { CommandOptions } from '#sdk';
import type { Output } from '../output/output.js';
import { connectAsUser } from './command.js';
import { reconnecting } from './reconnecting.js';

const QUIET_MS = 1000;

/** If the server restarts meanwhile, the request is repeated, and joins the same guards. */
export async function waitForGuards<Answer>(
  output: Output,
  transition: (hookline: Hookline, once: CommandOptions) => Promise<Answer>,
  look: (hookline: Hookline) => Promise<Pick<TaskDetail, 'guarding'>>,
): Promise<Answer> {
  const hookline = connectAsUser();
  const once = { idempotencyKey: randomUUID() };
  const said = new Set<string>();
  const answered = new AbortController();
  const { signal } = answered;
  const watcher = new Hookline({ ...hookline.connection, signal });

  const describe = async (seen?: string): Promise<string | undefined> => {
    const { guarding } = await look(watcher);
    if (!guarding) return undefined;
    const { waiting, items, revision } = await watcher.events.progress(guarding.eventId, seen);
    const current = items.find(({ completedAt }) => completedAt === undefined);
    if (seen !== undefined && !current && waiting === undefined) return revision;
    const obstacle = waiting ?? current?.waiting;
    const note = `Waiting for ${current ? `guard "${current.hookName}"` : 'guards'}${obstacle === undefined ? '' : `: ${obstacle}`}`;
    if (!said.has(note) && !signal.aborted) output.note(note);
    said.add(note);
    return revision;
  };
  const keepDescribing = async (): Promise<void> => {
    for (let seen: string | undefined; ;) {
      if (seen === undefined) await sleep(QUIET_MS, undefined, { signal }).catch(() => undefined);
      if (signal.aborted) return;
      // A failure to describe the wait is ignored, because the transition's own request reports the same failure.
      seen = await describe(seen).catch(() => undefined);
    }
  };
  void keepDescribing();

  try {
    return await transition(hookline, once);
  } catch (error) {
    if (said.size === 0 || !hasCode(error, 'unavailable')) throw error;
    return await reconnecting(output, () => transition(connectAsUser(), once));
  } finally {
    answered.abort();
  }
}
