import type { Fact, Hook, HooklineEvent } from '#contracts';

/** An event as its hooks see it. One with no `time` is a person's request, and says nothing of what was approved. */
export type RunTrigger = Fact & { time?: string };

/** Keeps a hook from being run again for work that no longer stands. A feature that knows such work provides it. */
export abstract class Reruns {
  /** Calls `resume`, which has the dispatcher retry the execution, unless the rules refuse that. */
  abstract retry(executionId: string, resume: () => Promise<void>, latest?: boolean): Promise<void>;
  abstract wouldRetry(executionId: string): Promise<boolean>;
  /** Why a hook must not be run by hand or in a replay. */
  abstract refusalToRun(hook: Hook, trigger: RunTrigger, past?: HooklineEvent): Promise<string | undefined>;
}
