import { HOOK_POINTS } from '#contracts';
import type { AttachedHooks } from '#contracts';
import { flatActions } from '#hooks/orchestrator';
import type { ChainDetail } from '../api/views.js';
import type { GuardRequest } from '../board-decider.js';

export function actionsByPoint(kind: keyof typeof HOOK_POINTS, hooks: AttachedHooks): ChainDetail['hooks'] {
  return Object.fromEntries(
    Object.entries(HOOK_POINTS[kind]).flatMap(([point, type]) =>
      hooks[type] ? [[point, flatActions(hooks[type].actions)]] : [],
    ),
  );
}

export function guardingOf(request: GuardRequest | undefined): ChainDetail['guarding'] {
  return request && { verb: request.data.guarding.move.verb, eventId: request.id };
}
