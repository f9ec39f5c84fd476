import { taskNamedIn } from '#contracts';
import type { WorkflowWait } from '../../../workflows/src/api/views.js';
import type { AttentionItem, Need } from '../api/views.js';
import type { MaybeStalled } from './open-work.js';

/** `needs` and `waitingForPerson` of the status: a part of the attention list, in the shapes that programs rely on. */

const WORKFLOW_VERBS: Partial<Record<WorkflowWait['for'], Need['verb']>> = {
  approval: 'approve',
  retry: 'advance',
  resume: 'resume',
};

export function needsIn(
  { workflows, tasks, chains, sessions }: MaybeStalled,
  items: AttentionItem[],
): Need[] {
  const ofSessions = items.flatMap(({ kind, sessionId: id = '', questionId, text, ...item }): Need[] => {
    const { role, waiting } = sessions.find(({ sessionId }) => sessionId === id) ?? {};
    if (kind === 'budget')
      return [{ kind: 'session', id, verb: 'release', reason: `a ${role} session is held, as ${waiting}` }];
    // The question of a stage's agent is listed with its workflow.
    if (kind !== 'question' || (taskNamedIn(item) === undefined && item.workflowId !== undefined)) return [];
    const reason = `${text.replace('The', 'the')}; "hookline answer ${questionId} TEXT" answers it`;
    return [{ kind: 'session', id, verb: 'answer', reason }];
  });
  return [
    ...workflows.flatMap(({ id, stageName: stage, waiting }): Need[] =>
      waiting?.needsPerson
        ? [{ kind: 'workflow', id, stage, verb: WORKFLOW_VERBS[waiting.for], reason: waiting.reason }]
        : [],
    ),
    ...tasks.flatMap(({ subject: id, status, reason }): Need[] =>
      status === 'blocked'
        ? [
            {
              kind: 'task',
              id,
              verb: 'unblock',
              reason: `is blocked${reason === undefined ? '' : ` (${reason})`}`,
            },
          ]
        : [],
    ),
    ...chains.map((id): Need => ({
      kind: 'chain',
      id,
      verb: 'start',
      reason: 'waits for no other chain now',
    })),
    ...ofSessions,
  ];
}

export function sentenceOf({ kind, id, stage, verb, reason }: Need): string {
  return {
    workflow: `workflow ${id}, in stage ${stage}: ${reason}`,
    task: `task ${id} ${reason}; "hookline task unblock ${id}" frees it`,
    chain: `chain ${id} ${reason}; "hookline chain start ${id}" starts it`,
    session: verb === 'answer' ? reason : `${reason}; "hookline sessions release ${id}" frees it`,
  }[kind];
}
