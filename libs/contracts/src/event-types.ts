import { AGENT_EVENTS } from './agent-events.js';
import { HooklineError } from './errors.js';
import { ATTEMPT_STATUSES } from './statuses.js';

const VOCABULARY: Record<string, Record<string, string[]>> = {
  task: {
    created: ['create'],
    ready: [],
    started: ['start'],
    submitted: ['submit'],
    approved: ['approve'],
    rejected: ['reject', 'changes_requested'],
    blocked: ['block'],
    unblocked: ['unblock'],
    reopened: ['reopen'],
    completed: ['complete'],
    edited: ['edit'],
    cancelled: ['cancel'],
    retried: ['retry'],
    taken: ['take'],
    released: ['release'],
    joined: ['join'],
    landed: ['land'],
    reverted: ['revert'],
  },
  chain: {
    created: ['create'],
    started: ['start'],
    completed: ['complete'],
    approved: ['approve'],
    rejected: ['reject', 'changes_requested'],
  },
  workflow: {
    started: ['start'],
    paused: ['pause'],
    resumed: ['resume'],
    completed: ['complete'],
    cancelled: ['cancel'],
    'approval-requested': [],
    approved: ['approve'],
    rejected: ['reject'],
    'chain-attached': [],
    stalled: [],
  },
  stage: { entered: ['enter'], exited: ['exit'] },
  session: {
    created: ['create'],
    started: ['start'],
    completed: ['complete'],
    failed: ['fail'],
    cancelled: ['cancel'],
    abandoned: ['abandon'],
    held: [],
    released: ['release'],
    parked: ['park'],
    resumed: ['resume'],
  },
  question: { asked: ['ask'], answered: ['answer'] },
  attention: { raised: ['raise'], cleared: ['clear'] },
  message: { posted: ['post'] },
  agent: Object.fromEntries(AGENT_EVENTS.map((type) => [type.slice('agent:'.length), []])),
  schedule: { due: [], missed: [] },
  spec: { 'status-changed': [], 'step-completed': [] },
  git: {
    committed: ['commit'],
    pushed: ['push'],
    merged: ['merge'],
    'checked-out': ['checkout'],
    'pull-request-created': [],
  },
  file: { created: ['create'], changed: ['change'], deleted: ['delete'] },
  execution: Object.fromEntries([...ATTEMPT_STATUSES, 'skipped'].map((ending) => [ending, []])),
  hook: {
    defined: [],
    removed: [],
    disabled: [],
    enabled: [],
    configured: [],
    checked: [],
    'file-taken': [],
    'files-seen': [],
    'files-accepted': [],
    'template-defined': [],
    'template-removed': [],
    passed: [],
    refused: [],
    'work-paused': ['paused'],
    'work-resumed': ['resumed'],
  },
};

export const BUILT_IN_SPELLINGS: ReadonlyMap<string, string> = new Map(
  Object.entries(VOCABULARY).flatMap(([area, events]) =>
    Object.entries(events).flatMap(([event, verbs]) =>
      [event, ...verbs].map((spelling) => [`${area}:${spelling}`, `${area}:${event}`] as const),
    ),
  ),
);

export const TASK_EVENT_TYPES = [...new Set(BUILT_IN_SPELLINGS.values())].filter((type) =>
  type.startsWith('task:'),
);

/** Starts an internal type, such as `@session:run-ended`. `EVENT_TYPE` has no such character. */
const INTERNAL_MARK = '@';

/** Earlier releases stored internal events as `action:`. */
export const RESERVED_TYPE = new RegExp(`^(${INTERNAL_MARK}|(execution|hook|action)[:.])`, 'i');

/** Each part becomes one token of a NATS subject. */
export const EVENT_TYPE = /^(?=.{1,200}$)[\w-]+([:.][\w-]+)*$/;
export const EVENT_TYPE_RULE =
  'up to 200 letters, digits, "_" and "-", in parts joined by ":" or ".", such as deploy:finished';
export const EVENT_TYPE_PATTERN = /^(?=.{1,200}$)@?[\w*-]+([:.][\w*-]+)*$/;

export function canonicalType(type: string): string {
  const spelling = type.toLowerCase().replace('.', ':');
  if (spelling.endsWith(':*') && isBuiltInArea(spelling.slice(0, -2))) return spelling;
  return BUILT_IN_SPELLINGS.get(spelling) ?? type;
}

export function areaOf(type: string): string {
  return type.toLowerCase().replace(/[:.].*/, '');
}

export function isBuiltInArea(area: string): boolean {
  return Object.hasOwn(VOCABULARY, area);
}

export const OPERATIONS: ReadonlyMap<string, string> = new Map([
  ['git:committed', 'commit'],
  ['git:pushed', 'push'],
  ['git:merged', 'merge'],
  ['git:checked-out', 'checkout'],
  ['git:pull-request-created', 'pull-request-created'],
  ['file:created', 'create'],
  ['file:changed', 'change'],
  ['file:deleted', 'delete'],
]);

/** The trigger of a hook that runs only on request, and the `triggerType` of such a run. */
export const MANUAL = 'manual';

export function isLifecycleType(type: string): boolean {
  return (
    BUILT_IN_SPELLINGS.has(canonicalType(type)) &&
    ['task', 'chain', 'workflow', 'stage', 'session', 'question', 'message', 'attention'].includes(
      areaOf(type),
    )
  );
}

/** An agent that could emit `task:approved` would set off the hooks of an approval that never happened. */
export function refuseLifecycleType(type: string): void {
  if (isLifecycleType(type))
    throw new HooklineError('forbidden', `an agent cannot emit ${type}; make the transition itself`);
}

export function isReserved(type: string): boolean {
  return RESERVED_TYPE.test(type);
}

/** An internal event stays in the store: it does not go on the bus, and cannot be a trigger. */
export function isPublished(type: string): boolean {
  return !type.startsWith(INTERNAL_MARK);
}
