import type { TaskDetail } from '#attention/api';
import { taskSubject } from '#contracts';
import { describeFinding } from '#contracts/findings';
import { costText } from '#sdk/wording';
import type { Task, WaitingFor, WaitingTask } from '#tasks/api';
import { brief, compact, details, status, table, when } from './layout.js';
import { plain } from './output.js';

export function nameOf({ id, chainId }: Pick<Task, 'id' | 'chainId'>): string {
  return taskSubject(id, chainId);
}

export function taskTable(tasks: Task[]): string {
  return table(tasks, {
    TASK: nameOf,
    STATUS: (task) => status(task.status),
    UPDATED: ({ updatedAt }) => when(updatedAt),
    TITLE: ({ id, title }) => (title === id ? undefined : brief(title)),
  });
}

export function detailLines({
  hooks,
  guarding,
}: Pick<TaskDetail, 'hooks' | 'guarding'>): Record<string, string | undefined> {
  const points = Object.entries(hooks).map(
    ([point, actions]) => `${point}: ${actions.map(({ type }) => type as string).join(', ')}`,
  );
  return {
    hooks: points.join('\n'),
    waiting: guarding && `a request to ${guarding.verb} is with its guards`,
  };
}

export function taskDetail(task: TaskDetail): string {
  const head = details({
    task: nameOf(task),
    title: task.title,
    status: status(task.status),
    reason: task.reason && plain(task.reason),
    rejections: task.rejections || undefined,
    ...detailLines(task),
    waiting: task.waitingFor && describeWait(task.waitingFor),
    'depends on': task.dependsOn && (task.dependsOn.join(', ') || 'nothing'),
    priority: task.priority === 0 ? undefined : task.priority,
    commit: task.commitHash,
    target: task.target,
    folder: task.folder,
    findings: task.findings && plain(task.findings.map(describeFinding).join('\n')),
    sessions: task.sessions
      .map((session) => `${session.sessionId} ${session.role} ${status(session.status)}`)
      .join('\n'),
    cost: costText(task),
    file: task.file,
    metadata: compact(task.metadata),
    created: when(task.createdAt),
    updated: when(task.updatedAt),
  });
  return `${head}\n\n${plain(task.body)}`.trimEnd();
}

function describeWait({ text, command }: WaitingFor): string {
  return plain(command === undefined ? text : `${text}\n→ ${command}`);
}

export function waitTable(tasks: WaitingTask[]): string {
  return table(tasks, {
    TASK: ({ subject }) => subject,
    STATUS: (task) => status(task.status),
    WAITING: ({ waitingFor }) => brief(waitingFor.text),
    COMMAND: ({ waitingFor }) => (waitingFor.needsPerson ? waitingFor.command : undefined),
  });
}
