import { z } from 'zod';
import { firstCharacters, NAME, NAME_RULE, parseTaskName } from '#contracts';
import { TemplateError } from '#templates';
import { data, list, mapping, name, text, unlessTemplate, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

const TITLE_CHARACTERS = 500;
const WHOLE_NUMBER = /^-?\d+$/;

const TASK_RULE = `must be ID or CHAIN/ID, each ${NAME_RULE}`;

function isTaskName(written: string): boolean {
  const { taskId, chainId = taskId } = parseTaskName(written);
  return NAME.test(taskId) && NAME.test(chainId);
}

export const createTask = defineAction({
  type: 'create_task',
  service: 'messenger',
  repeatable: true,
  isRecorded: true,
  fields: mapping({
    taskId: unlessTemplate(z.string().refine(isTaskName, TASK_RULE)),
    chainId: unlessTemplate(name).optional(),
    title: text.optional(),
    body: text.optional(),
    priority: unlessTemplate(z.string().regex(WHOLE_NUMBER, 'must be a whole number')).optional(),
    dependsOn: list(word).optional(),
    metadata: data.optional(),
  }),
  render: ({ taskId, chainId, title = '', body = '', priority = '', dependsOn, metadata = {} }, renderer) => {
    const task = renderer.exact(taskId);
    if (!isTaskName(task))
      throw new TemplateError(`"taskId" is "${firstCharacters(task, 100)}", and ${TASK_RULE}`);
    const rank = renderer.text(priority).trim() || '0';
    if (!WHOLE_NUMBER.test(rank))
      throw new TemplateError(`"priority" must be a whole number, and is "${firstCharacters(rank, 100)}"`);
    // A title is often made of a command's output, or of a stranger's text.
    const line = renderer
      .text(title)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
    return {
      taskId: task,
      chainId: chainId && renderer.exact(chainId),
      title: firstCharacters(line, TITLE_CHARACTERS) || undefined,
      body: renderer.text(body),
      priority: Number(rank),
      // A variable that is a list is rendered with commas, which no id has.
      dependsOn: dependsOn?.flatMap((each) => renderer.text(each).match(/[^,\s]+/g) ?? []),
      metadata: renderer.data(metadata),
    };
  },
});
