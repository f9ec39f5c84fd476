import { isAgentEvent, isJsonObject } from '#contracts';
import type { Action, HooklineEvent, InlineHook, Hook, JsonObject } from '#contracts';
import { conditionVariables } from './condition-variables.js';
import { unmetCondition } from './conditions.js';
import type { HookIndex } from './hook-index.js';
import { matchHooks, planWithoutLimits } from './planner.js';
import type { PlannedHook } from './planner.js';
import { previewAsWritten } from './preview.js';

export interface DryRun {
  hooks: InlineHook[];
  actions: { hookName: string; action: Action; rendered: JsonObject }[];
  reasons: Map<string, string>;
  skips: string[];
}

export function dryRun(event: HooklineEvent, index: HookIndex, outcomes: JsonObject): DryRun {
  const run: DryRun = { hooks: [], actions: [], reasons: new Map(), skips: [] };

  const runHook = (planned: PlannedHook, variables: JsonObject): string[] => {
    const { hook } = planned;
    if (planned.verdict !== 'run') {
      run.reasons.set(hook.name, reasonOf(planned, variables));
      return [];
    }
    run.hooks.push(hook);
    const steps: JsonObject = {};
    for (const action of hook.actions) {
      const label = `${action.id ?? action.type} of hook ${hook.name}`;
      const unmet = action.when && unmetCondition(action.when, { ...variables, steps });
      const rendered = unmet ? undefined : previewAsWritten(action, { ...variables, steps });
      const outcome = rendered ? outcomeOf(action, rendered, outcomes) : { status: 'skipped' };
      if (action.id) steps[action.id] = outcome;
      if (rendered) run.actions.push({ hookName: hook.name, action, rendered });
      else run.skips.push(`${label} is skipped: ${unmet}`);
      if (!rendered || outcome.status === 'succeeded' || !action.blocking) continue;
      if (action !== hook.actions.at(-1)) run.skips.push(`${label} fails, which ends that hook`);
      return [typeof outcome.error === 'string' ? outcome.error : `${label} failed`];
    }
    return [];
  };

  const refusals = matchHooks(event, index, 'before').flatMap((guard) =>
    runHook(guard, conditionVariables({ ...event })),
  );
  // An agent's event is recorded with its verdict. A transition that is refused does not happen.
  const verdict = refusals.length > 0 && { denied: true, reason: refusals.join('\n') };
  const recorded = { ...event, data: { ...event.data, ...verdict } };
  for (const planned of planWithoutLimits(recorded, index)) {
    if (verdict && !isAgentEvent(event.type))
      run.reasons.set(planned.hook.name, 'a guard refuses the transition');
    else runHook(planned, conditionVariables(recorded));
  }
  return run;
}

function reasonOf(planned: Exclude<PlannedHook, { verdict: 'run' }>, variables: JsonObject): string {
  if (planned.verdict === 'limited') return planned.reason;
  return (
    (planned.verdict === 'unmatched' && unmetCondition((planned.hook as Hook).when, variables)) ||
    'it is disabled'
  );
}

function outcomeOf(
  { id = '', type }: Action,
  { error, reason }: JsonObject,
  outcomes: JsonObject,
): JsonObject {
  if (error !== undefined || type === 'deny') return { status: 'failed', error: error ?? reason };
  const given = outcomes[id];
  return { status: 'succeeded', ...(isJsonObject(given) && given) };
}
