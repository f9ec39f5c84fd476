import type { Command } from 'commander';
import type { Revert } from '#landing/api';
import { brief, status, table } from '../output/layout.js';
import { nameOf } from '../output/task.js';
import { connectAsUser, outputOf } from './command.js';

export function addRevertCommand(task: Command): void {
  task
    .command('revert <id>')
    .description("take a task's landed work out, through the merge queue")
    .option('--reason <text>', 'why; its agent is told if you retry the task')
    .action(async (id: string, { reason }: { reason?: string }, command: Command) => {
      const answer = await connectAsUser().tasks.revert(id, reason);
      outputOf(command).result(answer, () => describeRevert(answer));
    });
}

function describeRevert({ subject, revert, dependents }: Revert): string {
  const headline = `Task ${nameOf(revert)} takes ${subject} out, and is ${status(revert.status)}. Once it has landed, "hookline task retry ${subject}" has the work done anew.`;
  if (dependents.length === 0) return headline;
  const list = table(dependents, {
    TASK: (each) => each.subject,
    STATUS: (each) => status(each.status),
    TITLE: ({ title }) => brief(title),
  });
  return `${headline}\n\nThese tasks build on it. Those that are done stay on the target, and the others will wait.\n${list}`;
}
