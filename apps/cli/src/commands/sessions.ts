import { Option } from 'commander';
import type { Command } from 'commander';
import {
  costOf,
  describeCost,
  hasCode,
  HooklineError,
  SESSION_STATUSES,
  taskNamedIn,
  usageOf,
} from '#contracts';
import { withheldNotes } from '#contracts/task-environment';
import { connect } from '#sdk';
import { counted } from '#sdk/wording';
import type { Session } from '#sessions/api';
import { brief, compact, details, duration, status, table, when } from '../output/layout.js';
import { plain } from '../output/output.js';
import { connectAsUser, limitOption, outputOf, printLatest } from './command.js';
import { questionText } from './questions.js';
import { printTranscript } from './transcript.js';

export function addSessionCommands(program: Command): void {
  const sessions = program.command('sessions').description("see and stop agents' sessions");

  sessions
    .command('list')
    .description('list sessions')
    .option('--role <role>', 'only those of one role')
    .addOption(new Option('--status <status>', 'only those in one status').choices(SESSION_STATUSES))
    .addOption(limitOption())
    .action(({ limit, ...filter }: { role?: string; status?: string; limit?: number }, command: Command) => {
      const hookline = connect();
      return printLatest(outputOf(command), limit, {
        list: (page) => hookline.sessions.list({ ...filter, ...page }),
        describe: sessionTable,
        empty: 'No sessions.',
      });
    });

  sessions
    .command('show <id>')
    .description('show a session')
    .action(async (id: string, _flags: object, command: Command) => {
      const session = await connect().sessions.get(id);
      outputOf(command).result(session, () => sessionDetail(session));
    });

  sessions
    .command('logs <id>')
    .description("print a session's transcript; a task's id stands for its latest session")
    .option('--follow', 'go on printing until the session ends')
    .option('--prompt', 'include the prompt that it was given')
    .action(async (id: string, flags: { follow?: boolean; prompt?: boolean }, command: Command) =>
      printTranscript(await sessionNamedBy(id), flags, outputOf(command)),
    );

  sessions
    .command('release <id>')
    .description('let a held or parked session go on, with the others that its budget or usage limit holds')
    .action(async (id: string, _flags: object, command: Command) => {
      outputOf(command).result(await connectAsUser().sessions.release(id), () => `Released session ${id}.`);
    });

  sessions
    .command('cancel <id>')
    .description('cancel a session, and kill its agent')
    .action(async (id: string, _flags: object, command: Command) => {
      const session = await connectAsUser().sessions.cancel(id);
      outputOf(command).result(
        session,
        () => `${session.status === 'cancelled' ? 'Cancelled' : 'Stopping'} session ${id}.`,
      );
    });
}

async function sessionNamedBy(id: string): Promise<string> {
  const task = await connect()
    .tasks.get(id)
    .catch((error: unknown) => {
      if (id.includes('/') || !hasCode(error, 'not-found')) throw error;
    });
  if (!task) return id;
  const latest = task.sessions.at(-1);
  if (latest) return latest.sessionId;
  throw new HooklineError('not-found', `task ${id} has had no session`);
}

function runTime({ startedAt, completedAt }: Session): string | undefined {
  return startedAt && completedAt && duration(Date.parse(completedAt) - Date.parse(startedAt));
}

function describeUsage(session: Session): string {
  const { inputTokens, outputTokens, premiumRequests } = usageOf(session);
  return [
    inputTokens && `${inputTokens} tokens in, ${outputTokens ?? 0} out`,
    premiumRequests && counted(premiumRequests, 'premium request'),
    describeCost(costOf([session])),
  ]
    .filter(Boolean)
    .join(', ');
}

function linesAt({ output }: Session, key: string): string {
  return plain([(output?.[key] ?? []) as string | string[]].flat().join('\n'));
}

function sessionTable(sessions: Session[]): string {
  return table(sessions, {
    SESSION: ({ sessionId }) => sessionId,
    TIME: ({ createdAt }) => when(createdAt),
    ROLE: ({ role }) => role,
    WORKFLOW: ({ workflowId }) => workflowId,
    TASK: taskNamedIn,
    STATUS: (session) => status(session.status),
    TOOK: runTime,
    USED: describeUsage,
    NOTE: ({ question, waiting, error, abandoned }) =>
      brief(
        (question && `asks: ${question.text}`) ?? waiting ?? error ?? (abandoned && 'did not move its task'),
        140,
      ),
  });
}

function sessionDetail(session: Session): string {
  return details({
    session: session.sessionId,
    role: session.role,
    workflow: session.workflowId,
    task: taskNamedIn(session),
    status: status(session.status),
    waiting: session.waiting,
    question: session.question && questionText(session.question),
    until: when(session.until),
    'retry of': session.retryOf,
    error: session.error && plain(session.error),
    runner: session.runner,
    context: compact(session.context),
    created: when(session.createdAt),
    took: runTime(session),
    used: describeUsage(session),
    worktree: linesAt(session, 'worktree'),
    branch: linesAt(session, 'branch'),
    conversation: linesAt(session, 'conversationId'),
    denied: linesAt(session, 'denials'),
    warnings: linesAt(session, 'warnings'),
    variables: withheldNotes(session.output?.withheldEnv)[0],
    answer: brief(linesAt(session, 'stdout'), 2000),
  });
}
