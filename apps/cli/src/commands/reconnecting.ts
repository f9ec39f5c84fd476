import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, messageOf } from '#contracts';
import { connect } from '#sdk';
import type { Hookline } from '#sdk';
import type { Output } from '../output/output.js';

const RETRY_MS = 500;

/** A server that restarts may come back on another port. */
export async function reconnecting<Answer>(
  output: Output,
  call: (hookline: Hookline) => Promise<Answer>,
): Promise<Answer> {
  for (let tries = 0; ; tries++) {
    try {
      return await call(connect());
    } catch (error) {
      if (!hasCode(error, 'unavailable', 'ECONNRESET')) throw error;
      if (tries === 0) output.note(`Waiting for the server: ${messageOf(error)}`);
      await sleep(RETRY_MS);
    }
  }
}
