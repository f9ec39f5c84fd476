import { AUTOMATED_VERBS } from '#contracts';
import { keyword, mapping, required, text, word } from '#contracts/fields';
import { defineAction } from '../action-definition.js';

const verb = keyword(AUTOMATED_VERBS, { complete: 'submit' }).optional();

export const taskTransition = defineAction({
  type: 'task_transition',
  service: 'messenger',
  repeatable: true,
  isRecorded: true,
  fields: mapping({
    transition: verb,
    taskTransition: verb,
    taskId: word.optional(),
    reason: text.optional(),
  }).transform(({ transition, taskTransition, ...rest }, context) => ({
    transition: required(transition ?? taskTransition, 'transition', context),
    ...rest,
  })),
  startsTask: ({ transition }) => transition === 'start',
  render: ({ transition, taskId, reason }, renderer) => {
    const task = taskId ?? '{{#if chainId}}{{chainId}}/{{/if}}{{taskId}}';
    return {
      transition,
      task: renderer.exact(task === 'next' ? '{{chainId}}/next' : task),
      reason: renderer.text(reason ?? '') || undefined,
    };
  },
});
