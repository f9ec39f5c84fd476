import {
  EVENT_TYPE,
  firstCharacters,
  HooklineError,
  isJsonObject,
  KIB,
  LABEL,
  LIMITS,
  messageOf,
  nestsDeeperThan,
  pullRequestCreated,
  trimJson,
  valueAt,
} from '#contracts';
import type { Fact, Json, JsonObject, OpenedPullRequest } from '#contracts';

export interface Delivery {
  /** The delivery's id, which is the same when GitHub delivers it again. */
  id: string;
  name: string;
  bytes: Buffer;
}

const VARIABLES = {
  action: ['action'],
  repository: ['repository.full_name'],
  prNumber: ['pull_request.number'],
  issueNumber: ['issue.number'],
  branch: [
    'pull_request.head.ref',
    ...['workflow_run', 'workflow_job', 'check_suite', 'check_run.check_suite'].map(
      (key) => `${key}.head_branch`,
    ),
  ],
  baseBranch: ['pull_request.base.ref'],
  commitHash: [
    'pull_request.head.sha',
    ...['workflow_run', 'workflow_job', 'check_suite', 'check_run'].map((key) => `${key}.head_sha`),
    'after',
    'commit.sha',
  ],
  title: ['pull_request.title', 'issue.title', 'release.name'],
  url: ['comment', 'review', 'pull_request', 'issue', 'release', 'workflow_run'].map(
    (key) => `${key}.html_url`,
  ),
};
const VARIABLE_CHARACTERS = 1000;
const ACTION_CHARACTERS = 100;
/** The rest of an event's limit is for its variables. */
const PAYLOAD_BYTES = LIMITS.eventBytes - 64 * KIB;

export function eventOf({ id, name, bytes }: Delivery): Fact & { id: string; user?: string } {
  if (!/^[\w-]{1,100}$/.test(id))
    throw new HooklineError('invalid-request', 'X-GitHub-Delivery must be the id of the delivery');
  const payload = parsePayload(bytes);
  const variables = variablesIn(payload);
  const { action, repository, prNumber, issueNumber } = variables;
  const type = typeOf(name, action);
  if (!EVENT_TYPE.test(type))
    throw new HooklineError('invalid-request', 'X-GitHub-Event must be the name of the event');

  const sender = valueAt(payload, 'sender.login');
  const user = typeof sender === 'string' && LABEL.test(sender) ? sender : undefined;
  const rest = { deliveryId: id, ...trimmedPayload(payload) };
  const number = prNumber ?? issueNumber;
  const subject = number === undefined ? `${repository ?? 'github'}` : `${repository}#${number}`;
  if (!LABEL.test(subject))
    throw new HooklineError('invalid-request', 'the payload names no repository that GitHub could have');
  if (type !== 'github:pull_request.opened' || repository === undefined || prNumber === undefined)
    return { id: `github:${id}`, type, subject, user, data: { ...variables, ...rest } };
  const opened = pullRequestCreated(variables as OpenedPullRequest);
  return { ...opened, user, data: { ...opened.data, ...rest } };
}

/** The action of a `repository_dispatch` is any text, so what a type cannot hold becomes "-". */
function typeOf(name: string, action: string | number = ''): string {
  const written = `github:${name}.${action}`;
  if (EVENT_TYPE.test(written)) return written;
  const words = String(action)
    .slice(0, ACTION_CHARACTERS)
    .match(/[\w-]+/g);
  return `github:${name}${words ? `.${words.join('-')}` : ''}`;
}

export function isFromFork({ payload, repository }: JsonObject): boolean {
  return ['pull_request.head.repo', 'workflow_run.head_repository'].some((place) => {
    const head = isJsonObject(payload) ? valueAt(payload, place) : undefined;
    return head !== undefined && !(isJsonObject(head) && head.full_name === repository);
  });
}

/** A webhook may be set to send a form, whose one field holds the JSON. */
function parsePayload(bytes: Buffer): JsonObject {
  const text = bytes.toString();
  try {
    const payload: unknown = JSON.parse(
      text.startsWith('payload=') ? (new URLSearchParams(text).get('payload') ?? '') : text,
    );
    if (!isJsonObject(payload)) throw new Error('it is no object');
    if (nestsDeeperThan(payload, LIMITS.eventDepth - 2))
      throw new Error(`it nests deeper than the limit of ${LIMITS.eventDepth}`);
    return payload;
  } catch (error) {
    throw new HooklineError('invalid-request', `the body is not a JSON payload: ${messageOf(error)}`);
  }
}

function variablesIn(payload: JsonObject): Partial<Record<keyof typeof VARIABLES, string | number>> {
  const at = (place: string): string | number | [] => {
    const value = valueAt(payload, place);
    return typeof value === 'number'
      ? value
      : typeof value === 'string'
        ? firstCharacters(value, VARIABLE_CHARACTERS)
        : [];
  };
  const found = Object.fromEntries(
    Object.entries(VARIABLES).map(([name, places]) => [name, places.flatMap(at)[0]]),
  );
  const pushed = /^refs\/heads\/(.+)/.exec(String(at('ref')))?.[1];
  // A status lists the branches that hold its commit, and is about the one whose tip that is.
  const branches = Array.isArray(payload.branches) ? payload.branches : [];
  const tip = branches.findIndex((_, index) => at(`branches.${index}.commit.sha`) === found.commitHash);
  return {
    ...found,
    branch: found.branch ?? pushed ?? [at(`branches.${tip}.name`)].flat()[0],
    // GitHub calls a comment on a pull request a comment on an issue.
    prNumber: found.prNumber ?? (valueAt(payload, 'issue.pull_request') ? found.issueNumber : undefined),
  };
}

function trimmedPayload(whole: JsonObject): { payload: Json; trimmed?: true } {
  const payload = trimJson(whole, PAYLOAD_BYTES);
  return payload === whole ? { payload } : { payload, trimmed: true };
}
