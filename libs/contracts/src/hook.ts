import type { JsonObject } from './json.js';

/** The form that every spelling is normalised to. Durations are milliseconds. */
export type Action = {
  type: string;
  id?: string;
  timeout: number;
  retry: { attempts: number; backoff: number };
  blocking: boolean;
  /** As a hook's `when`, but also sees earlier steps. */
  when?: Record<string, string[]>;
  repeatable: boolean;
  fields: JsonObject;
};

export type Schedule = {
  cron: string;
  timezone: string;
  /** What to do about the times that came due while Hookline was down. */
  missed: 'once' | 'skip';
};

/** How a hook is set out in its file: in braces, as the whole file, or after a dash that is indented so far. */
export type Layout = { form: 'json' | 'mapping' } | { form: 'item'; indent: number };

export type Hook = {
  id: string;
  name: string;
  enabled: boolean;
  triggers: string[];
  /** A hook with a schedule has the trigger `schedule:due`, and answers only that schedule's events. */
  schedule?: Schedule;
  when: Record<string, string[]>;
  timing: 'before' | 'after';
  actions: Action[];
  /** The hook runs only once `wait` has passed with no newer event that has the same key. Keys are templates. */
  debounce?: { key: string; wait: number };
  /** At most `limit` executions with one key run at once. */
  concurrency?: { key: string; limit: number };
  /** At most `limit` executions with one key begin in any span of `per`. */
  rateLimit?: { key: string; limit: number; per: number };
  /** Relative to the workspace; none for a hook that was made through the API. */
  file?: string;
  index: number;
  layout?: Layout;
  written: JsonObject;
};

/** A hook that needs no trigger, because the event that it answers carries it. */
export type InlineHook = Pick<Hook, 'id' | 'name' | 'actions' | 'concurrency' | 'rateLimit'>;

export function asInlineHook({ id, name, actions, concurrency, rateLimit }: InlineHook): InlineHook {
  return { id, name, actions, concurrency, rateLimit };
}

export type AttachedHooks = Partial<Record<string, InlineHook>>;

export const HOOK_POINTS = {
  task: {
    onStart: 'task:started',
    onSubmit: 'task:submitted',
    onApprove: 'task:approved',
    onReject: 'task:rejected',
  },
  chain: {
    onStart: 'chain:started',
    onComplete: 'chain:completed',
    onApprove: 'chain:approved',
    onReject: 'chain:rejected',
  },
} as const;

export function inDefinitionOrder(a: Pick<Hook, 'file' | 'index'>, b: Pick<Hook, 'file' | 'index'>): number {
  if (a.file === b.file) return a.index - b.index;
  return b.file === undefined || (a.file !== undefined && a.file < b.file) ? -1 : 1;
}
