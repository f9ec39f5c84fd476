import { z } from 'zod';
import {
  CHAIN_VERBS,
  END_YOUR_TURN,
  HooklineError,
  refuseLifecycleType,
  TASK_STATUSES,
  AUTOMATED_VERBS,
  taskSubject,
} from '#contracts';
import type { JsonObject } from '#contracts';
import type { Hookline } from '#sdk';
import type { Session } from '#sessions/api';

export interface AgentIdentity {
  sessionId?: string;
  role: string;
}

export interface AgentTool {
  description: string;
  input: z.ZodObject;
  isReadOnly: boolean;
  run(input: never, hookline: Hookline, self: AgentIdentity): Promise<object>;
}

function tool<Shape extends z.ZodRawShape>(
  kind: 'reads' | 'acts',
  description: string,
  shape: Shape,
  run: (input: z.output<z.ZodObject<Shape>>, hookline: Hookline, self: AgentIdentity) => Promise<object>,
): AgentTool {
  return { description, input: z.strictObject(shape), isReadOnly: kind === 'reads', run };
}

const text = z.string().optional();
const data = z.record(z.string(), z.unknown()).optional() as z.ZodType<JsonObject | undefined>;
const taskId = text.describe('CHAIN/id. Default: your own task.');
const taskFields = {
  title: text,
  body: text,
  metadata: data,
  dependsOn: z
    .array(z.string())
    .optional()
    .describe('The tasks that must be done first; [] for none. Default: the one before it in its chain.'),
  priority: z.int().optional().describe('Higher starts first.'),
  testsFirst: z
    .boolean()
    .optional()
    .describe('It adds tests that fail until later tasks of its chain pass them.'),
};
const ownOrNamed = text.describe('Default: your own.');

/** There is no tool that opens a human gate or attaches a hook, whichever token the server has. */
export const TOOLS: Record<string, AgentTool> = {
  get_task: tool(
    'reads',
    'Read a task: its body, its status, and why it was last rejected.',
    { taskId },
    async (input, hookline, self) =>
      hookline.tasks.get(input.taskId ?? (await ownWorkId('task', hookline, self))),
  ),
  get_diff: tool(
    'reads',
    "Read a page of a task's diff, with generated files last.",
    {
      taskId,
      path: text.describe('Only this file or folder.'),
      stat: z.boolean().optional().describe('Only the list of files.'),
      after: text.describe('The `next` of an earlier answer.'),
    },
    async ({ taskId: name, ...query }, hookline, self) =>
      hookline.tasks.diff(name ?? (await ownWorkId('task', hookline, self)), query),
  ),
  list_tasks: tool(
    'reads',
    'List tasks, without their bodies.',
    {
      chain: text,
      status: z.enum(TASK_STATUSES).optional(),
      after: text.describe('The `next` of an earlier answer.'),
    },
    async (query, { tasks }) => {
      const { items, next } = await tasks.list(query);
      return {
        items: items.map(({ id, chainId, title, status }) => ({
          taskId: taskSubject(id, chainId),
          title,
          status,
        })),
        next,
      };
    },
  ),
  transition_task: tool(
    'acts',
    'Move a task: submit your work, or approve or reject what you reviewed. If your submit is refused, mend what its output shows and try again.',
    {
      verb: z.enum(AUTOMATED_VERBS),
      reason: text.describe(
        'For a submit: your summary. For a rejection: what must change. For a block: why you cannot go on.',
      ),
      comments: z
        .array(z.strictObject({ file: z.string(), line: z.int().optional(), text: z.string() }))
        .optional()
        .describe('For a rejection: remarks on lines.'),
      message: text.describe("For a submit: the commit's message."),
      noChanges: z.boolean().optional().describe('For a submit: the task rightly changes no file.'),
      taskId,
    },
    async (input, hookline, self) =>
      hookline.tasks.transition(
        input.taskId ?? (await ownWorkId('task', hookline, self)),
        input.verb,
        input.reason,
        { asAgent: true, comments: input.comments, noChanges: input.noChanges, message: input.message },
      ),
  ),
  add_task: tool(
    'acts',
    'Add a task at the end of a chain, which is created if it is new.',
    { id: text.describe('Default: from the title.'), chainId: text, ...taskFields },
    (task, { tasks }) => tasks.add(task),
  ),
  edit_task: tool(
    'acts',
    'Change a task that you added. Each field that you give replaces its own.',
    { taskId: z.string().describe('CHAIN/id'), ...taskFields },
    ({ taskId: name, ...edit }, { tasks }) => tasks.edit(name, edit),
  ),
  get_chain: tool(
    'reads',
    'Read a chain, with its tasks in order.',
    { chainId: ownOrNamed },
    async ({ chainId }, hookline, self) =>
      hookline.chains.get(chainId ?? (await ownWorkId('chain', hookline, self))),
  ),
  add_chain: tool(
    'acts',
    'Add a chain, an ordered list of tasks. It joins your workflow, if you have one.',
    {
      id: z.string(),
      title: text,
      dependsOn: z.array(z.string()).optional(),
      workflowId: text,
      metadata: data,
    },
    (chain, { chains }) => chains.add(chain),
  ),
  transition_chain: tool(
    'acts',
    'Start a chain, or approve or reject one whose tasks are all done.',
    { verb: z.enum(CHAIN_VERBS), reason: text, chainId: ownOrNamed },
    async ({ verb, reason, chainId }, hookline, self) =>
      hookline.chains.transition(chainId ?? (await ownWorkId('chain', hookline, self)), verb, reason),
  ),
  get_workflow: tool(
    'reads',
    'Read a workflow: its stages, and what it waits for.',
    { workflowId: ownOrNamed },
    async ({ workflowId }, hookline, self) =>
      hookline.workflows.get(workflowId ?? (await ownWorkId('workflow', hookline, self))),
  ),
  request_approval: tool(
    'acts',
    "Ask a person to open the gate of a workflow's current stage.",
    { summary: text.describe('What they should know before they decide.'), workflowId: ownOrNamed },
    async ({ summary, workflowId }, hookline, self) =>
      hookline.workflows.transition(
        workflowId ?? (await ownWorkId('workflow', hookline, self)),
        'request-approval',
        { reason: summary },
      ),
  ),
  ask: tool(
    'acts',
    'Ask a person for a decision that you cannot go on without, and then end your turn. You are started again with the answer.',
    { text: z.string(), options: z.array(z.string()).optional().describe('Possible answers.') },
    async ({ text, options }, { questions }) => ({
      questionId: (await questions.ask(text, options)).questionId,
      next: END_YOUR_TURN,
    }),
  ),
  read_inbox: tool(
    'acts',
    'Take your unread messages. Each is given once.',
    {},
    async (_input, { messages }, { sessionId, role }) => ({
      messages: (await messages.take(sessionId ?? role)).items,
    }),
  ),
  post_message: tool(
    'acts',
    'Post a message.',
    {
      target: z
        .string()
        .describe(
          "A role, such as orchestrator or control (the people in charge), a session's id, task:CHAIN/id, or workflow:ID/ROLE.",
        ),
      content: z.string(),
      metadata: data,
    },
    ({ target, ...message }, { messages }) => messages.post(target, message),
  ),
  emit_event: tool(
    'acts',
    'Emit an event of your own, such as docs:stale, for hooks to answer. It changes no task.',
    { type: z.string(), subject: text, data },
    (event, hookline) => {
      refuseLifecycleType(event.type);
      return hookline.emit(event);
    },
  ),
};

async function ownWorkId(
  kind: 'task' | 'chain' | 'workflow',
  { sessions }: Hookline,
  { sessionId }: AgentIdentity,
): Promise<string> {
  const { taskId, chainId, workflowId }: Partial<Session> =
    sessionId === undefined ? {} : await sessions.get(sessionId);
  const id = { task: taskId && taskSubject(taskId, chainId), chain: chainId, workflow: workflowId }[kind];
  if (id === undefined)
    throw new HooklineError('invalid-request', `you have no ${kind} of your own; name one as ${kind}Id`);
  return id;
}
