import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ActionFailure, clip, contextOf, implement, outputOf } from '#engine/worker';
import type { Attempt, Executor } from '#engine/worker';
import { custom, HANDLER_EXTENSION } from './definition.js';
import { HandlerProcess } from './handler-process.js';

const READING_MS = 2000;
const UNTIL_READ = { postponed: true, retryAfter: 250 };

export function customExecutor(): Executor {
  const processes = new Map<string, HandlerProcess>();

  /** An edit to the handler, or to the list of secrets that its output is redacted by, starts a new process. */
  const processFor = (handler: string, sources: Record<string, string>, attempt: Attempt): HandlerProcess => {
    const name = handler + HANDLER_EXTENSION;
    const file = join(attempt.workspace.handlersDir, name);
    if (sources[name] === undefined || (!attempt.workspace.remoteFolder && isJustSaved(file, sources[name])))
      throw new ActionFailure(`the watcher has yet to read ${name}`, undefined, UNTIL_READ);
    const version = JSON.stringify([sources, attempt.secrets.names]);

    const known = processes.get(handler);
    if (known?.version === version && !known.isRetired) return known;
    if (known && !known.isRetired) void known.retire();
    const started = new HandlerProcess(file, sources, version, attempt);
    processes.set(handler, started);
    return started;
  };

  return {
    ...implement(custom, async ({ handler, params, sources = {} }, attempt) => {
      const { secrets, signal } = attempt;
      const { value, error, stack } = await processFor(handler, sources, attempt).call(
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

/** A person who saves a handler and runs it means the new version, which is about to come into force. */
function isJustSaved(file: string, inForce: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || Math.abs(Date.now() - stats.ctimeMs) > READING_MS) return false;
  return readFileSync(file, 'utf8').replace(/\r\n?/g, '\n') !== inForce;
}
