import { taskNamedIn } from '#contracts';
import type { JsonObject } from '#contracts';
import type { SessionStart } from './session-facts.js';

/** Agents of one role and one workplace take over each other's messages. */
export type Workplace = `${'workflow' | 'chain' | 'task' | 'session'}:${string}`;

/** Widest first. A stage's `chainId` is only the chain that it awaits. */
export function workplacesIn(variables: JsonObject, subject: string | undefined): Workplace[] {
  const { workflowId, chainId } = variables;
  const task = taskNamedIn(variables);
  const places: Workplace[] = typeof workflowId === 'string' ? [`workflow:${workflowId}`] : [];
  if (typeof chainId === 'string' && (task !== undefined || subject !== workflowId))
    places.push(`chain:${chainId}`);
  return task === undefined ? places : [...places, `task:${task}`];
}

/** A call, a guard and an agent that works on nothing in particular have no successor. */
export function workplaceOf({ data, subject }: SessionStart): Workplace {
  const shared = data.call || data.forGuard ? undefined : workplacesAround({ data, subject }).at(-1);
  return shared ?? `session:${data.sessionId}`;
}

export function workplacesAround({ data, subject }: Pick<SessionStart, 'data' | 'subject'>): Workplace[] {
  const { workflowId, chainId, taskId } = data;
  return workplacesIn({ workflowId, chainId, taskId }, subject);
}

/** Work on nothing in particular is related to all work. */
export function areRelated(first: Workplace[], second: Workplace[]): boolean {
  const isWithin = (inner: Workplace[], outer: Workplace[]): boolean =>
    outer.slice(-1).every((place) => inner.includes(place));
  return isWithin(first, second) || isWithin(second, first);
}

export function parseWorkplace(place: Workplace): {
  kind: 'workflow' | 'chain' | 'task' | 'session';
  id: string;
} {
  const [kind, id = ''] = place.split(':');
  return { kind: kind as 'task', id };
}
