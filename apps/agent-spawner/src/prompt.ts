import { taskSubject } from '#contracts';
import type { JsonObject, Message, Task } from '#contracts';

export interface Briefing {
  role: string;
  rolePrompt: string;
  prompt?: string;
  task?: Task;
  context: JsonObject;
  unread: Message[];
}

export function buildPrompt({ role, rolePrompt, prompt = '', task, context, unread }: Briefing): string {
  const instructions = [rolePrompt, prompt].filter((text) => text.trim() !== '');
  const sections = [
    ...(instructions.length > 0 ? instructions : [`You are the ${role} agent.`]),
    task && `## Task ${taskSubject(task.id, task.chainId)}: ${task.title}\n\n${task.body}`,
    Object.keys(context).length > 0 && `## Context\n\n${JSON.stringify(context, undefined, 2)}`,
    task?.lastRejection && `## Why it was last rejected\n\n${task.lastRejection}`,
    unread.length > 0 &&
      `## Unread messages\n\n${unread.map(({ from = 'unknown', content }) => `- ${from}: ${content}`).join('\n')}`,
    `## How to finish\n\n${howToFinish(task)}`,
  ];
  return `${sections.flatMap((section) => (section ? section.trim() : [])).join('\n\n')}\n`;
}

function howToFinish(task: Task | undefined): string {
  const id = task && taskSubject(task.id, task.chainId);
  if (task?.status === 'in-review') {
    return `Run \`hookline task approve ${id}\`, or \`hookline task reject ${id} --reason "what must change"\`.`;
  }
  if (task?.status === 'in-progress') return `When the work is done, run \`hookline task submit ${id}\`.`;
  if (task?.status === 'todo')
    return `Run \`hookline task start ${id}\`, do the work, then run \`hookline task submit ${id}\`.`;
  return 'Print your answer, and exit.';
}
