import { hasCode, KIB, LIMITS, SESSION_QUEUE } from '#contracts';
import type { SessionFields } from '#contracts';
import { collect } from '#sdk';
import type { Renderer } from '#templates';
import { implement, runProcess } from '#worker';
import { buildPrompt } from './prompt.js';

const session = {
  type: SESSION_QUEUE,
  isRecorded: false,
  render: ({ rolePrompt = '', env, ...fields }: SessionFields, renderer: Renderer) => ({
    ...fields,
    rolePrompt: renderer.text(rolePrompt),
    env: renderer.texts(env),
  }),
};

/** Runs a session's agent: the prompt goes to its stdin, and its stdout is its answer. */
export const sessionExecutor = implement(session, async (input, attempt) => {
  const { sessionId, command, context } = input;
  const contextJson = JSON.stringify(context);
  if (Buffer.byteLength(contextJson) > LIMITS.commandValueBytes) {
    throw new Error(
      `its context is over the limit of ${LIMITS.commandValueBytes / KIB} KiB for one environment variable`,
    );
  }
  const task = await find(input.task, (id) => attempt.api(({ tasks }) => tasks.get(id)));
  const workflow = task
    ? undefined
    : await find(input.workflowId, (id) => attempt.api(({ workflows }) => workflows.get(id)));
  const { items: unread } = await attempt.api(({ messages }) =>
    collect((page) => messages.list(sessionId, page)),
  );

  return runProcess(
    {
      argv: command,
      cwd: attempt.workspace.root,
      env: { ...input.env, HOOKLINE_SESSION_ID: sessionId, HOOKLINE_CONTEXT: contextJson },
      input: buildPrompt({ ...input, task, workflow, unread }),
    },
    attempt,
  );
});

/** An outside orchestrator's event may name a task or workflow that Hookline does not keep. */
async function find<Found>(
  id: string | undefined,
  get: (id: string) => Promise<Found>,
): Promise<Found | undefined> {
  try {
    return id === undefined ? undefined : await get(id);
  } catch (error) {
    if (hasCode(error, 'not-found', 'ambiguous-id')) return undefined;
    throw error;
  }
}
