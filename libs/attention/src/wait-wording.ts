import { commandFor, shortened } from '#contracts';
import type { Remedy, TaskVerb, WaitReason } from '#contracts';
import { describeFinding } from '#contracts/findings';
import type { Finding } from '#contracts/findings';
import type { WaitOnPullRequest } from '#github';
import { listed } from '#landing';
import type { Approved, LandingStep, QueueWait, WaitOnChain } from '#landing';
import type { Session } from '#sessions/api';
import { describeDependencies, subjectOf } from '#tasks';
import type { IndexedTask, StartObstacle } from '#tasks';
import type { WaitingFor } from '#tasks/api';
import type { Wait } from './waiting-for.js';

/** The one place that words a task's wait, and says whether it needs a person and what they can do. */

const NAMED_FINDINGS = 5;
const REJECTION_CHARACTERS = 200;

type Wording = Omit<WaitingFor, 'text' | 'command' | 'needsPerson'> & {
  /** Follows the task's name, or "it". With `isClause`, the words have a subject of their own. */
  words: string;
  isClause?: true;
  /** Default: true if there is a remedy, or `reason` is one of `STUCK`. */
  needsPerson?: boolean;
  reason?: WaitReason;
};

const NAMED_TASKS = 3;
const UNTESTED_ADVICE = 'set landing.verify, or "verify: none" to land untested work';
/** A job that waits for one of these reasons will not go on by itself. */
const STUCK: WaitReason['code'][] = ['no-worker', 'no-dispatcher', 'setup'];

export function describeWait(wait: Wait, task: Approved, name?: string): WaitingFor {
  const { kind, words, isClause, reason, needsPerson, remedy, ...links } = wordingOf(wait, task);
  const opening = isClause ? (name === undefined ? '' : `${name}: `) : `${name ?? 'it'} `;
  const isStuck = reason !== undefined && STUCK.includes(reason.code);
  return {
    kind,
    text: `${opening}${words}${reason ? `: ${reason.text}` : ''}`,
    needsPerson: needsPerson ?? (isStuck || remedy !== undefined),
    remedy,
    command: remedy && commandFor(remedy),
    ...links,
    ...('url' in wait && { url: wait.url }),
  };
}

function wordingOf(wait: Wait, task: Approved): Wording {
  const subject = subjectOf(task);
  const move = (verb: TaskVerb): Remedy => moveTask(verb, subject);
  switch (wait.on) {
    case 'guards': {
      const { verb, guard, reason } = wait;
      const words = `a request to ${verb} it is with ${guard ? `guard "${guard.hookName}"` : 'its guards'}`;
      return { kind: 'guard', ...clause(words), executionId: guard?.executionId, reason };
    }
    case 'refusal':
      return {
        kind: 'guard',
        ...clause(wait.refusal),
        remedy: move(task.status === 'todo' ? 'start' : 'retry'),
      };
    case 'block': {
      const limit =
        wait.rejectionLimit === undefined
          ? ''
          : `, as its rejections have reached the limit of ${wait.rejectionLimit}`;
      return {
        kind: 'blocked',
        words: `is blocked${limit}${task.reason ? `: ${task.reason}` : ''}${sentBackFor(task)}`,
        remedy: move('retry'),
      };
    }

    case 'person':
      return {
        kind: 'taken',
        words: 'is taken by a person, until they submit or release it',
        remedy: move('release'),
      };

    case 'session':
      return { ...onSession(wait.session, subject, wait.reason), sessionId: wait.session.sessionId };
    case 'execution': {
      const { hookName, executionId, reason } = wait;
      const words = `hook "${hookName}" is ${reason ? 'queued' : 'running'}`;
      return { kind: 'execution', ...clause(words), executionId, reason };
    }
    case 'unread-event':
      return { kind: 'hooks', ...clause('Hookline is working out its next step'), reason: wait.reason };
    case 'ended-session': {
      const { role, sessionId } = wait.session;
      const words = `its ${role} session ${describeEnding(wait.session)}${sentBackFor(task)}`;
      return { kind: 'unattended', ...clause(words), remedy: move('retry'), sessionId };
    }
    case 'nobody': {
      if (task.status === 'in-review' && !wait.hadAgent)
        return { kind: 'approval', words: 'waits for your review', remedy: approvalOf(task) };
      const words = `is ${task.status}, with no session and no hook at work`;
      return { kind: 'unattended', words, remedy: move(wait.hadAgent ? 'retry' : 'submit') };
    }

    case 'backlog':
      return { kind: 'start', words: 'is in the backlog', remedy: move('ready'), needsPerson: false };
    case 'start':
      return {
        kind: 'start',
        ...clause('nothing is set to start it'),
        remedy: move('start'),
        needsPerson: false,
      };
    case 'resume':
      return {
        kind: 'resume',
        ...clause('Hookline is paused'),
        remedy: { kind: 'resume' },
        needsPerson: false,
      };
    case 'place':
      return { kind: 'place', words: `starts when one of autostart's ${wait.limit} places is free` };
    case 'cycle': {
      const words = `is in a cycle of dependencies: ${wait.cycle.join(' → ')}`;
      return { kind: 'dependency', words, remedy: { kind: 'drop-dependencies', id: subject } };
    }
    case 'other-work':
      return onOtherWork(wait.obstacle, subject);
    case 'reverted-work':
      return onRevertedWork(wait.reverted);

    case 'changes-in-place':
      return onApproval(
        task,
        `its agent worked in your own checkout, where nothing is verified or landed; commit or undo ${listed(wait.files)} first`,
      );
    case 'findings':
      return onApproval(task, describeFindings(wait.findings));
    case 'untested':
      return onApproval(task, `nothing would test it; ${UNTESTED_ADVICE}`);
    case 'landing-unset': {
      const { commitHash = '', target = 'its target' } = task;
      const words = `is approved, but "landing" is no longer set; set it again, or merge ${commitHash.slice(0, 12)} into ${target} yourself`;
      return { kind: 'landing', words, remedy: move('reject') };
    }

    case 'rest-of-chain':
      return onRestOfChain(wait);
    case 'last-of-chain':
      return { kind: 'chain', words: `is on ${wait.branch}, which is landing with ${wait.last}` };

    case 'queue-entry':
      return { kind: 'landing', words: 'is about to join its merge queue' };
    case 'queue-turn':
      return {
        kind: 'landing',
        words: `is in the merge queue of ${wait.target}${wait.behind === undefined ? '' : `, behind ${wait.behind}, which is mending a conflict in a file that both change`}`,
        reason: wait.reason,
      };
    case 'queue-step':
      return {
        kind: 'landing',
        words: describeQueueStep(wait),
        executionId: wait.executionId,
        reason: wait.reason,
      };
    case 'queue-obstacle': {
      const { target, obstacle, executionId } = wait;
      const words = `cannot land on ${target}: ${obstacle.reason}`;
      return {
        kind: 'landing',
        words,
        remedy: move('retry'),
        needsPerson: !obstacle.mayPass,
        until: obstacle.retryAt,
        executionId,
      };
    }

    case 'next-poll':
    case 'pull-request-step':
    case 'pull-request-obstacle':
    case 'unreadable-pull-request':
    case 'github':
      return onPullRequest(wait, task);
  }
}

function clause(words: string): Pick<Wording, 'words' | 'isClause'> {
  return { words, isClause: true };
}

function moveTask(verb: TaskVerb, id: string): Remedy {
  return { kind: 'move-task', verb, id };
}

function onSession(session: Session, subject: string, reason?: WaitReason): Wording {
  const { sessionId, role, status, question, until, waiting } = session;
  const its = (words: string): Pick<Wording, 'words'> => clause(`its ${role} session ${words}`);
  if (question)
    return { kind: 'question', ...its(`asks: ${question.text}`), remedy: { kind: 'answer', id: subject } };
  if (status === 'parked') {
    const words =
      (session.cause ?? 'usage-limit') === 'usage-limit'
        ? `is parked at a usage limit${until === undefined ? '' : ` until ${until}`}`
        : `is parked until ${until}, as ${waiting}`;
    return { kind: 'usage-limit', ...its(words), until };
  }
  if (status === 'held') {
    const remedy: Remedy = { kind: 'release-session', id: sessionId };
    return {
      kind: 'budget',
      ...its(`is held, as ${waiting}`),
      remedy,
      needsPerson: until === undefined,
      until,
    };
  }
  return { kind: 'session', ...its(status === 'running' ? 'is running' : 'is queued'), reason };
}

function describeEnding({ status, error }: Session): string {
  if (status === 'completed') return 'ended without moving it';
  return status === 'failed' ? `failed: ${error}` : 'was cancelled';
}

function onOtherWork(obstacle: StartObstacle, subject: string): Wording {
  switch (obstacle.kind) {
    case 'reverted':
      return onRevertedWork(obstacle.task);
    case 'dependency': {
      const cancelled = obstacle.dependencies.find(({ status }) => status === 'cancelled');
      const words = `waits for ${describeDependencies(obstacle.dependencies)}`;
      if (!cancelled) return { kind: 'dependency', words };
      const advice = `"hookline task edit ${subject}" can change its dependencies`;
      return {
        kind: 'dependency',
        words: `${words}; ${advice}`,
        remedy: moveTask('retry', cancelled.subject),
      };
    }
    case 'chain': {
      const words = `its chain waits for chain ${obstacle.chains.join(', ')}`;
      if (obstacle.cancelled === undefined) return { kind: 'chain', ...clause(words) };
      const why = `every task of ${obstacle.cancelled} is cancelled`;
      return { kind: 'chain', ...clause(`${words}, and ${why}`), remedy: moveTask('cancel', subject) };
    }
    case 'workflow': {
      const { subject: id, status } = obstacle;
      if (status === 'active')
        return { kind: 'workflow', ...clause(`workflow ${id} has not started its chain`) };
      const remedy: Remedy =
        status === 'paused' ? { kind: 'move-workflow', verb: 'resume', id } : moveTask('start', subject);
      return { kind: 'workflow', ...clause(`its workflow ${id} is ${status}`), remedy };
    }
  }
}

function onRestOfChain({
  branch,
  awaited,
  isFailing,
}: Extract<WaitOnChain, { on: 'rest-of-chain' }>): Wording {
  const [first] = awaited;
  const more = awaited.length > NAMED_TASKS ? ` and ${awaited.length - NAMED_TASKS} more` : '';
  const rest = `${describeDependencies(awaited.slice(0, NAMED_TASKS))}${more}`;
  const words = `is on ${branch}, which ${isFailing ? 'fails verify so far, and ' : ''}waits for ${rest}`;
  return {
    kind: 'chain',
    words,
    remedy: first?.status === 'backlog' ? moveTask('ready', first.subject) : undefined,
  };
}

/** The reverted task may be under way again. */
function onRevertedWork({ subject, status }: IndexedTask): Wording {
  const words = `builds on ${subject}, which was reverted`;
  if (status !== 'reverted') return { kind: 'dependency', words: `${words} and is now ${status}` };
  const advice = `"${commandFor(moveTask('cancel', subject))}" gives that up`;
  return { kind: 'dependency', words: `${words}; ${advice}`, remedy: moveTask('retry', subject) };
}

function describeFindings(findings: Finding[]): string {
  const more = findings.length - NAMED_FINDINGS;
  return `${findings.slice(0, NAMED_FINDINGS).map(describeFinding).join('; ')}${more > 0 ? `; and ${more} more` : ''}`;
}

function onApproval(task: Approved, why: string): Wording {
  return { kind: 'approval', words: `needs your approval, as ${why}`, remedy: approvalOf(task) };
}

/** The remedy names the commit, so that it cannot approve a later one that nobody has looked at. */
function approvalOf(task: Approved): Remedy {
  return { kind: 'move-task', verb: 'approve', id: subjectOf(task), commit: task.commitHash };
}

/** An agent that gives up at rework has mostly given up on what the task was sent back for, such as a conflict. */
function sentBackFor({ status, commitHash, lastRejection, reason }: Approved): string {
  const [line] = lastRejection?.split('\n') ?? [];
  const isSaid = status === 'blocked' && reason === lastRejection;
  return line && commitHash === undefined && status !== 'in-review' && !isSaid
    ? `; it had been sent back: ${shortened(line, REJECTION_CHARACTERS)}`
    : '';
}

function describeQueueStep(wait: Extract<QueueWait, { on: 'queue-step' }>): string {
  const { step, target } = wait.step;
  if (step === 'move') return `has passed verify, and ${target} is being moved to it`;
  if (step === 'update') return `is being sent back, and ${target} is being merged into its worktree`;
  if (wait.hasFailed) return `has failed verify, and ${target} is being verified without it`;
  return `is being verified on ${target}${wait.batchSize > 1 ? `, in a batch of ${wait.batchSize}` : ''}`;
}

function onPullRequest(wait: WaitOnPullRequest, task: Approved): Wording {
  const { url } = wait;
  const name = `its pull request${url === undefined ? '' : ` ${url}`}`;
  const its = (words: string): Wording => ({ kind: 'pull-request', ...clause(`${name} ${words}`) });
  const retry = moveTask('retry', subjectOf(task));
  if (wait.on === 'pull-request-step')
    return { ...its(describePullRequestStep(wait.step)), executionId: wait.executionId, reason: wait.reason };
  if (wait.on === 'pull-request-obstacle') {
    const { obstacle, isMerged, isLasting: needsPerson, retryAt: until, executionId } = wait;
    const words = `${isMerged ? 'is merged, but the merge cannot be pulled' : 'cannot go on'}: ${obstacle}`;
    return { ...its(words), remedy: retry, needsPerson, until, executionId };
  }
  if (wait.on === 'unreadable-pull-request')
    return { ...its(`cannot be read: ${wait.error}`), remedy: { kind: 'doctor' } };
  if (wait.on !== 'github') return its(`is about to be ${url === undefined ? 'opened' : 'looked at'}`);
  if (wait.person === 'approve') return onApproval(task, `${name} ${wait.text}; ${UNTESTED_ADVICE}`);
  if (wait.person === 'accept')
    return onApproval(task, `${name} ${wait.text}; approve it, resolve its threads, or merge it yourself`);
  const open: Remedy = { kind: 'open-pull-request', id: url ?? '' };
  return { ...its(wait.text), remedy: wait.person && { retry, github: open }[wait.person] };
}

function describePullRequestStep({ step, target }: LandingStep): string {
  if (step === 'publish') return 'is being pushed';
  if (step === 'verify') return `is being verified on ${target}`;
  if (step === 'update') return 'cannot be merged, and the task is being sent back';
  if (step === 'pull') return `is merged, and ${target} is being pulled`;
  return step === 'close' ? 'is being closed' : `is being merged into ${target}`;
}
