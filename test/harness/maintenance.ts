import type { Prune } from '#contracts';
import type { Hookline } from '#sdk';
import { until } from './until.js';

const MAX_WAIT_MS = 600_000;

/** Prunes, by default all that has ended, and waits for the result. */
export async function prune(
  { history }: Hookline,
  body: Parameters<Hookline['history']['startPrune']>[0] = { olderThan: '0s' },
): Promise<Prune> {
  const { id } = await history.startPrune(body);
  return untilDone('the prune', () => history.getPrune(id));
}

export async function rebuild({ history }: Hookline): Promise<void> {
  await history.startRebuild();
  await untilDone('the rebuild', () => history.latestRebuild());
}

async function untilDone<State extends { status: string; error?: string }>(
  what: string,
  read: () => Promise<State>,
): Promise<State> {
  const ended = async (): Promise<State | false> => {
    const state = await read();
    return state.status !== 'running' && state;
  };
  const state = await until(what, ended, MAX_WAIT_MS);
  if (state.status !== 'done') throw new Error(state.error);
  return state;
}
