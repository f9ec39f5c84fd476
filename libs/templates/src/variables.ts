import { isJsonObject, OPERATIONS, nearest, valueAt } from '#contracts';
import type { JsonObject } from '#contracts';
import { EVENT_FIELDS } from '#contracts/event-fields';

export const STANDARD_VARIABLES = [
  ...['timestamp', 'triggerType', 'user', 'branch', 'feature', 'reason'],
  ...['taskId', 'chainId', 'chainIds', 'workflowId', 'requestId', 'stageIndex', 'stageName', 'stageType'],
  ...['template', 'input'],
  ...['specId', 'specPath', 'oldStatus', 'newStatus', 'changeAuthor'],
  ...[
    'operation',
    'commitHash',
    'commitMessage',
    'baseBranch',
    'remote',
    'repository',
    'prNumber',
    'issueNumber',
  ],
  ...['fileName', 'baseName'],
  ...['task', 'chain', 'event', 'steps', 'secrets'],
];

const MEMBERS = new Map([
  [
    'task',
    [
      ...[
        'id',
        'chainId',
        'title',
        'body',
        'status',
        'reason',
        'lastRejection',
        'rejections',
        'file',
        'branch',
        'worktree',
      ],
      ...['metadata', 'createdAt', 'updatedAt', 'dependsOn', 'priority', 'commitHash', 'approvedCommit'],
    ],
  ],
  [
    'chain',
    [
      'id',
      'title',
      'status',
      'review',
      'requestId',
      'workflowId',
      'dependsOn',
      'branch',
      'metadata',
      'createdAt',
    ],
  ],
  [
    'event',
    [
      ...['id', 'source', 'type', 'subject', 'time', 'data', 'position', 'user', 'specversion'],
      ...['correlationid', 'causationid', 'executionid', 'chaindepth', 'stream', 'streamversion'],
    ],
  ],
]);

export function variablesOf(event: JsonObject): JsonObject {
  const data = isJsonObject(event.data) ? event.data : {};
  const operation = OPERATIONS.get(event.type as string);
  return {
    ...(operation && { operation }),
    ...data,
    timestamp: event.time,
    triggerType: event.type,
    user: event.user ?? data.user,
    event,
    steps: undefined,
    secrets: undefined,
  };
}

export interface UnknownVariable {
  name: string;
  likely?: string;
}

/** An unknown name means nothing, unlike a name that merely has no value for this event. */
export function findUnknown(name: string, variables: JsonObject): UnknownVariable | undefined {
  const [root = '', member, leaf] = name.split('.');
  const check = (prefix: string, part: string, standard: string[]): UnknownVariable | undefined => {
    const parent = prefix === '' ? variables : valueAt(variables, prefix.slice(0, -1));
    const known = [...standard, ...(isJsonObject(parent) ? Object.keys(parent) : [])];
    if (known.includes(part)) return undefined;
    const likely = nearest(part, known);
    return { name: prefix + part, likely: likely && prefix + likely };
  };

  const fields = EVENT_FIELDS.get(variables.triggerType as string) ?? [];
  const unknownRoot = check('', root, [...STANDARD_VARIABLES, ...fields]);
  if (unknownRoot || member === undefined) return unknownRoot;
  const members = MEMBERS.get(root) ?? (root === 'steps' || root === 'secrets' ? [] : undefined);
  const unknownMember = members && check(`${root}.`, member, members);
  if (unknownMember || root !== 'steps' || leaf === undefined) return unknownMember;
  // A step's outputs vary with how it ended, so only a near miss is a mistake.
  const unknownOutput = check(`steps.${member}.`, leaf, ['status', 'error']);
  return unknownOutput?.likely === undefined ? undefined : unknownOutput;
}

export function describeUnknown({ name, likely }: UnknownVariable): string {
  if (likely !== undefined) return `unknown variable "${name}"; did you mean "${likely}"?`;
  if (name.startsWith('secrets.')) return `"${name}" is not declared; list it under "secrets" in config.yaml`;
  if (name.startsWith('steps.')) return `unknown variable "${name}"; no earlier action has that id`;
  return `unknown variable "${name}"; the event's data has no such key`;
}
