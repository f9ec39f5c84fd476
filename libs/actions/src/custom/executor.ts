import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ActionFailure, clip, contextOf, implement, outputOf } from '#worker';
import type { Attempt, Executor } from '#worker';
import { custom, HANDLER_EXTENSION } from './definition.js';
import { HandlerProcess } from './handler-process.js';

export function customExecutor(): Executor {
  const processes = new Map<string, HandlerProcess>();

  /** An edit to the handler, or to the list of secrets that its output is redacted by, starts a new process. */
  const processFor = (handler: string, attempt: Attempt): HandlerProcess => {
    const file = join(attempt.workspace.handlersDir, handler + HANDLER_EXTENSION);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) throw new Error(`this worker has no .hookline/handlers/${handler}${HANDLER_EXTENSION}`);
    const version = [stats.ctimeMs, stats.size, ...attempt.secrets.names].join();

    const known = processes.get(handler);
    if (known?.version === version && !known.isRetired) return known;
    if (known && !known.isRetired) void known.retire();
    const started = new HandlerProcess(file, version, attempt);
    processes.set(handler, started);
    return started;
  };

  return {
    ...implement(custom, async ({ handler, params }, attempt) => {
      const { secrets, signal } = attempt;
      const { value, error, stack } = await processFor(handler, attempt).call(
        params,
        contextOf(attempt),
        signal,
      );
      if (error !== undefined)
        throw new ActionFailure(error, stack ? { stack: clip(secrets.redact(stack)) } : undefined);
      return outputOf(value, attempt);
    }),
    close: async () => {
      await Promise.all([...processes.values()].flatMap((each) => (each.isRetired ? [] : each.retire())));
    },
  };
}
