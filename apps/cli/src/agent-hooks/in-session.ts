import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { secondsFor, UNCHECKED_FILE } from '#agent-hooks';
import type { HookCall } from '#agent-hooks';
import { hasCode, messageOf } from '#contracts';
import type { AgentVerdict, Vendor } from '#contracts';
import { askHookline, inTime } from './ask-hookline.js';

const RESTART_MS = 10_000;
const RETRY_MS = 500;
/** A CLI lets a call pass when its hook times out, so the hook gives up this much earlier. */
const MARGIN_SECONDS = 60;

/**
 * A guarded call never passes unchecked. A stop is not denied, as the agent can do nothing about that: the run fails
 * instead, as it does when its prompt is denied in this way.
 */
export async function verdictInSession(cli: Vendor, call: HookCall, folder: string): Promise<AgentVerdict> {
  try {
    return await inTime(
      askPatiently(cli, call, folder),
      'its guards',
      secondsFor(call.type) - MARGIN_SECONDS,
    );
  } catch (error) {
    const reason = `Hookline could not check ${call.type}: ${messageOf(error)}`;
    const file = process.env[UNCHECKED_FILE];
    if (file && call.type !== 'agent:tool-requested') writeFileSync(file, reason);
    return call.type === 'agent:stopping' ? { denied: false, warning: reason } : { denied: true, reason };
  }
}

async function askPatiently(cli: Vendor, call: HookCall, folder: string): Promise<AgentVerdict> {
  const deadline = performance.now() + RESTART_MS;
  for (;;) {
    try {
      return await askHookline(cli, call, folder);
    } catch (error) {
      if (!hasCode(error, 'unavailable') || performance.now() > deadline) throw error;
      await sleep(RETRY_MS);
    }
  }
}
