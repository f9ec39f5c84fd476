import { asRunRequest, costOf, isInStream, scheduleNote, stepRequestedBy, usageOf } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { foldExecution, rateLimitDelay } from '#engine';
import type { ExecutionFact, ExecutionState } from '#engine';
import { executionNotes } from '#hooks';
import { foldSession } from '#sessions';
import type { SessionFact } from '#sessions';
import type { Trace, TraceNode } from './api/views.js';

interface Branch {
  node: Omit<TraceNode, 'depth'>;
  records: HooklineEvent[];
  parent?: Branch;
  children: Branch[];
}

const UNSHOWN = ['@message:read', '@task:locked', '@task:unlocked'];

const SHOWN = [
  'session:held',
  'session:parked',
  'session:resumed',
  'session:abandoned',
  'question:asked',
  'question:answered',
];

export function traceOf(events: HooklineEvent[], asked: ReadonlySet<string>): Trace {
  const byEvent = new Map<string | undefined, Branch>();
  const byStream = new Map<string | undefined, Branch>();
  const roots: Branch[] = [];
  for (const event of events) {
    if (isInStream(event, 'transcript') || UNSHOWN.includes(event.type)) continue;
    const isJob = isInStream(event, 'execution') || isInStream(event, 'session');
    let branch = isJob ? byStream.get(event.stream) : undefined;
    if (!branch) {
      // An event that an execution caused has the execution's trigger as its `causationid`, but belongs under the execution.
      const through = byStream.get(`execution/${event.executionid}`);
      const cause = byEvent.get(event.causationid);
      const parent = through && through.records[0]?.causationid === event.causationid ? through : cause;
      branch = { node: eventNode(event), records: [], parent, children: [] };
      (parent?.children ?? roots).push(branch);
      if (isJob) byStream.set(event.stream, branch);
    }
    branch.records.push(event);
    if (isJob && SHOWN.includes(event.type)) {
      const child: Branch = { node: eventNode(event), records: [], parent: branch, children: [] };
      branch.children.push(child);
      branch = child;
    }
    byEvent.set(event.id, branch);
  }

  const focus = new Set([...asked].flatMap((id) => byEvent.get(id) ?? []));
  const leading = new Set<Branch>();
  for (const start of focus)
    for (let each: Branch | undefined = start; each && !leading.has(each); each = each.parent)
      leading.add(each);

  // The guards that let a transition through are beside it in the tree, and are as much its cause.
  for (const {
    records: [request],
    children,
  } of [...leading])
    if (request && asRunRequest(request)?.data.guarding)
      for (const guard of children) if (isInStream(guard.records[0] ?? {}, 'execution')) leading.add(guard);

  // Not recursive, since a chain that starts its own tasks makes a very deep tree.
  const items: TraceNode[] = [];
  const stack = roots
    .map((branch) => ({ branch, depth: 0, follows: false, parentId: undefined as string | undefined }))
    .reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { branch, depth, follows, parentId } = next;
    if (!follows && !leading.has(branch)) continue;
    const node = {
      ...branch.node,
      ...jobNode(branch.records),
      parentId,
      depth,
      asked: focus.has(branch) || undefined,
    };
    items.push(node);
    for (const child of branch.children.toReversed())
      stack.push({
        branch: child,
        depth: depth + 1,
        follows: follows || focus.has(branch),
        parentId: node.id,
      });
  }
  const costs = items.flatMap(({ costUsd }) => costUsd ?? []);
  if (costs.length === 0) return { items };
  const atLeast = items.find((node) => node.atLeast)?.atLeast;
  return { items, costUsd: costs.reduce((sum, cost) => sum + cost), atLeast };
}

function eventNode(event: HooklineEvent): Branch['node'] {
  const { id, type, subject, user, time } = event;
  const request = asRunRequest(event)?.data;
  const purpose = request?.guarding
    ? 'guards of'
    : request?.replayOf === undefined
      ? `${stepRequestedBy(event) ? 'step' : 'hook'} for`
      : 'replay of';
  return {
    kind: 'event',
    id,
    name: request ? `${purpose} ${request.trigger.type}` : type,
    subject,
    user,
    time,
    note: scheduleNote(event),
  };
}

function executionNote(execution: ExecutionState): string | undefined {
  const { status, delayedAt, admittedAt, steps } = execution;
  if (status === 'queued' && delayedAt && !admittedAt) return 'waits for its rate limit';
  const actions = steps.map(({ action, skipReason }) => ({ ...action, skipReason }));
  return executionNotes({ rateLimitDelay: rateLimitDelay(execution), actions }).join('; ') || undefined;
}

function jobNode(records: HooklineEvent[]): Partial<TraceNode> {
  const [first = {}] = records;
  const between = (from?: string, to?: string): number | undefined =>
    from && to ? Date.parse(to) - Date.parse(from) : undefined;
  const execution = isInStream(first, 'execution')
    ? foldExecution(records as HooklineEvent<ExecutionFact>[])
    : undefined;
  if (execution) {
    const { trigger, status, error, triggeredAt, completedAt } = execution;
    return {
      kind: 'execution',
      id: trigger.executionId,
      name: trigger.hookName,
      status,
      error,
      note: executionNote(execution),
      duration: between(triggeredAt, completedAt),
    };
  }
  const session = isInStream(first, 'session')
    ? foldSession(records as HooklineEvent<SessionFact>[])?.session
    : undefined;
  if (!session) return {};
  const { sessionId, role, status, error, startedAt, completedAt } = session;
  return {
    kind: 'session',
    id: sessionId,
    name: role,
    status,
    error,
    duration: between(startedAt, completedAt),
    costUsd: usageOf(session).costUsd,
    atLeast: costOf([session]).atLeast || undefined,
  };
}
