import type { Fact, Hook, HooklineEvent } from '#contracts';

/** A trigger with no `time` is a person's request, and says nothing of what was approved. */
export type RunTrigger = Fact & { time?: string };

/** Keeps a hook from being run again for work that no longer stands. Provided by a feature that knows such work. */
export abstract class Reruns {
  abstract retry(executionId: string, resume: () => Promise<void>, latest?: boolean): Promise<void>;
  abstract wouldRetry(executionId: string): Promise<boolean>;
  abstract refusalToRun(hook: Hook, trigger: RunTrigger, past?: HooklineEvent): Promise<string | undefined>;
}
