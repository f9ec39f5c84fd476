import { z } from 'zod';
import type { JsonObject } from '#contracts';
import { remark, word, words } from '../fields.js';
import type { Warn } from '../task-list/items.js';
import type { TaskList } from '../task-list/task-list.js';
import { checked } from './json.js';
import { priorityOf, sections, tasksOfTickets } from './tickets.js';

const stories = z.array(
  z.object({
    id: word,
    title: word,
    description: remark,
    acceptanceCriteria: words,
    notes: remark,
    priority: remark,
    passes: z.boolean().optional(),
    status: remark,
    dependsOn: words,
  }),
);
const prd = z.object({ project: remark, description: remark, branchName: remark });

export function storiesOf(content: JsonObject): unknown {
  return content.userStories ?? content.stories;
}

/** Ralph does one story at a time, lowest number first, so a story may build on any before it. */
export function readRalph(content: JsonObject, file: string, warn: Warn): TaskList {
  const { project, description, branchName } = checked(prd, content, file);
  const tickets = checked(stories, storiesOf(content), file).map((story) => ({
    id: story.id,
    line: 1,
    title: story.title,
    body: sections(story.description ?? story.title, {
      'Acceptance criteria': story.acceptanceCriteria.map((each) => `- ${each}`).join('\n'),
      Notes: story.notes,
      'The whole plan': description,
    }),
    status: story.passes ? 'done' : (story.status ?? 'todo'),
    priority: priorityOf(story.priority) ?? 0 - Number(/\d{1,6}/.exec(story.priority ?? '')?.[0] ?? 0),
    dependencies: story.dependsOn,
  }));
  const tasks = tasksOfTickets(
    tickets.toSorted((a, b) => b.priority - a.priority),
    warn,
  );
  return {
    name: branchName?.split('/').at(-1) ?? 'ralph',
    title: project,
    tasks: tasks.map((task) => ({ ...task, isBesidePrevious: false })),
  };
}
