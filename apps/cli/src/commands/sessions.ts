import { Option } from 'commander';
import type { Command } from 'commander';
import { isUnfinished, SESSION_STATUSES, taskSubject } from '#contracts';
import type { Session } from '#contracts';
import { connect } from '#sdk';
import { outputLines } from '../output/execution.js';
import { brief, compact, details, duration, status, table, when } from '../output/layout.js';
import { plain } from '../output/output.js';
import { connectAsUser, limitOption, outputOf, printLatest } from './command.js';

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
    .description("print what a session's agent wrote, once it has ended")
    .action(async (id: string, _flags: object, command: Command) => {
      const output = outputOf(command);
      const session = await connect().sessions.get(id);
      if (isUnfinished(session.status))
        output.note(`The session is ${session.status}; its output is recorded when it ends.`);
      output.result(session.output ?? {}, () => outputLines(session.output, 0).join('\n'));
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

function taskOf({ taskId, chainId }: Session): string | undefined {
  return taskId && taskSubject(taskId, chainId);
}

function took({ startedAt, completedAt }: Session): string | undefined {
  return startedAt && completedAt && duration(Date.parse(completedAt) - Date.parse(startedAt));
}

function sessionTable(sessions: Session[]): string {
  return table(sessions, {
    SESSION: ({ sessionId }) => sessionId,
    TIME: ({ createdAt }) => when(createdAt),
    ROLE: ({ role }) => role,
    WORKFLOW: ({ workflowId }) => workflowId,
    TASK: taskOf,
    STATUS: (session) => status(session.status),
    TOOK: took,
    NOTE: ({ waiting, error, abandoned }) =>
      brief(waiting ?? error ?? (abandoned && 'did not move its task'), 140),
  });
}

function sessionDetail(session: Session): string {
  return details({
    session: session.sessionId,
    role: session.role,
    workflow: session.workflowId,
    task: taskOf(session),
    status: status(session.status),
    waiting: session.waiting,
    error: session.error && plain(session.error),
    runner: session.runner,
    context: compact(session.context),
    created: when(session.createdAt),
    took: took(session),
  });
}
