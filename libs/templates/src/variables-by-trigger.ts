import { AGENT_VARIABLES, areaOf, isJsonObject } from '#contracts';
import type { Json, JsonObject, Variable } from '#contracts';

const ALWAYS = ['timestamp', 'triggerType', 'user', 'event.id', 'event.subject'];
const CHAIN = ['chainId', 'chain.title', 'chain.status', 'chain.branch', 'requestId', 'workflowId', 'reason'];
const WORKFLOW = [
  'workflowId',
  'template',
  'requestId',
  'input',
  'stageIndex',
  'stageName',
  'stageType',
  'chainIds',
];

/** What the events of each area usually carry. */
const BY_AREA = new Map(
  Object.entries({
    task: [
      'taskId',
      ...['title', 'body', 'status', 'file', 'branch', 'worktree'].map((key) => `task.${key}`),
      ...CHAIN,
    ],
    chain: CHAIN,
    workflow: WORKFLOW,
    stage: WORKFLOW,
    session: ['sessionId', 'role', 'taskId', 'chainId', 'workflowId'],
    question: [
      'questionId',
      'text',
      'options',
      'answer',
      'sessionId',
      'role',
      'taskId',
      'chainId',
      'workflowId',
    ],
    agent: [...AGENT_VARIABLES, 'reason', 'taskId', 'chainId', 'workflowId'],
    attention: ['kind', 'subject', 'text', 'command', 'since', 'taskId', 'chainId', 'workflowId'],
    message: ['messageId', 'target', 'content', 'from'],
    schedule: ['scheduledAt', 'scheduledDate', 'hookName'],
    spec: ['specId', 'specPath', 'feature', 'branch', 'changeAuthor', 'oldStatus', 'newStatus', 'operation'],
    git: [
      'operation',
      'branch',
      'feature',
      'commitHash',
      'commitMessage',
      'remote',
      'tag',
      'prNumber',
      'baseBranch',
    ],
    file: ['fileName', 'baseName', 'branch', 'operation'],
    execution: ['executionId', 'hookName', 'eventId', 'eventType', 'error'],
  }),
);

const EXAMPLE_CHARACTERS = 200;

/** The variables that a hook on `trigger` can use: the usual ones, and those that its `latest` event gave. */
export function variablesFor(trigger: string, latest: JsonObject, secrets: string[]): Variable[] {
  const given = Object.entries(latest).flatMap(([key, value]): [string, Json | undefined][] =>
    isJsonObject(value)
      ? Object.entries(value).map(([part, inner]) => [`${key}.${part}`, inner])
      : [[key, value]],
  );
  const examples = new Map(given);
  const others = given.flatMap(([name, value]) =>
    value === undefined || name.startsWith('event.') ? [] : name,
  );
  const names = [...(BY_AREA.get(areaOf(trigger)) ?? []), ...others, ...ALWAYS];
  return [...new Set([...names, ...secrets.map((name) => `secrets.${name}`)])].map((name) => {
    const value = examples.get(name);
    return { name, example: typeof value === 'string' ? value.slice(0, EXAMPLE_CHARACTERS) : value };
  });
}
