import { CLI_OPTIONS } from '#actions';
import {
  agentAdvice,
  findAgent,
  hasCode,
  installAdvice,
  KIB,
  LIMITS,
  MissingDependency,
  runnerAdvice,
  SESSION_QUEUE,
  taskSubject,
} from '#contracts';
import type { JsonObject, Runner, SessionFields } from '#contracts';
import { Worktree } from '#git';
import { isAgentPath, listDefinitions, readAgents } from '#hooks';
import type { Renderer } from '#templates';
import { ActionFailure, ensureWorktree, implement } from '#worker';
import type { Attempt } from '#worker';
import { hasProgram } from '#workspace';
import { serversFor, withServersFile } from './mcp-servers.js';
import { buildPrompt } from './prompt.js';
import { runAgent } from './run-agent.js';
import { textAt } from './runners/adapter.js';
import type { LaunchOptions } from './runners/adapter.js';
import { ADAPTERS } from './runners/index.js';
import { Transcript } from './transcript.js';
import { usageLimitFailure } from './usage-limit.js';

/** An agent CLI reports each step, so a long silence means a stall. A `command` runner may be silent until it ends. */
const CLI_STALL_MS = 15 * 60_000;

const session = {
  type: SESSION_QUEUE,
  isRecorded: false,
  render: ({ role, runner, ...fields }: SessionFields, renderer: Renderer): SessionFields => ({
    ...fields,
    role: { ...role, prompt: renderer.text(role.prompt ?? '') },
    runner: runner && { ...runner, env: renderer.texts(runner.env) },
  }),
};

export const sessionExecutor = implement(session, async (fields, attempt) => {
  const transcript = await Transcript.open(fields.sessionId, attempt);
  try {
    return await runSession(fields, transcript, attempt);
  } finally {
    await transcript.close();
  }
});

async function runSession(
  fields: SessionFields,
  transcript: Transcript,
  attempt: Attempt,
): Promise<JsonObject> {
  const { sessionId, role, call } = fields;
  const worktree = await worktreeOf(fields, attempt);
  const runner = await installedRunner(fields, attempt);
  const opening = await openingOf(fields, attempt);
  const context = JSON.stringify(fields.context);
  if (Buffer.byteLength(context) > LIMITS.commandValueBytes) {
    throw new Error(
      `its context is over the limit of ${LIMITS.commandValueBytes / KIB} KiB for one environment variable`,
    );
  }
  const task = await find(fields.task, (id) => attempt.api(({ tasks }) => tasks.get(id)));
  const workflow = task
    ? undefined
    : await find(fields.workflowId, (id) => attempt.api(({ workflows }) => workflows.get(id)));
  const servers = await serversFor(fields, attempt);
  if (worktree) {
    await ensureWorktree(worktree, fields.worktree, attempt, (text) => {
      transcript.add({ kind: 'note', text });
    });
  }

  return withServersFile(servers, async (serversFile) => {
    const adapter = ADAPTERS[runner.type];
    const cliOptions = call?.cliOptions ?? {};
    const launch: LaunchOptions = {
      ...{ cliOptions, servers, serversFile, allowTools: role.allowTools },
      permissions: call?.permissions ?? role.permissions,
      model: call?.model ?? textAt(cliOptions, 'modelId') ?? role.model,
    };
    const { args, env, warnings } = adapter.launch(launch);
    for (const name of CLI_OPTIONS.idle)
      if (name in cliOptions) warnings.push(`no agent CLI has a flag for ${name}, so it has no effect`);
    for (const text of warnings) transcript.add({ kind: 'note', text });

    // Messages are taken last, so that a session that fails to start leaves them unread.
    const { items: unread } = await attempt.api(({ messages }, once) => messages.take(sessionId, once));
    const prompt = buildPrompt({
      ...fields,
      opening,
      task,
      workflow,
      unread,
      hasTools: runner.type !== 'command',
    });
    transcript.add({ kind: 'prompt', text: prompt });
    const { output, error, usageLimit } = await runAgent(
      {
        ...{ adapter, launch, prompt, transcript },
        argv: [...runner.command, ...args, ...role.args],
        cwd: worktree?.folder ?? attempt.workspace.root,
        env: {
          ...env,
          ...runner.env,
          HOOKLINE_SESSION_ID: sessionId,
          HOOKLINE_CONTEXT: context,
          HOOKLINE_ROLE: fields.roleName,
          ...(fields.task !== undefined && {
            HOOKLINE_TASK: task ? taskSubject(task.id, task.chainId) : fields.task,
          }),
        },
        stallTimeout: role.stallTimeout ?? (runner.type === 'command' ? undefined : CLI_STALL_MS),
      },
      attempt,
    );
    const whole = {
      ...output,
      worktree: worktree?.folder,
      branch: worktree?.branch,
      warnings: warnings.length > 0 ? warnings : undefined,
    };
    if (error !== undefined && usageLimit) throw usageLimitFailure(error, whole, usageLimit.resetsAt);
    if (error !== undefined) throw new ActionFailure(error, whole);
    return whole;
  });
}

/** The worktree that a session runs in. It is requested before anything can fail, so the task's hooks know of it. */
async function worktreeOf(
  { task, wantsWorktree }: SessionFields,
  attempt: Attempt,
): Promise<Worktree | undefined> {
  if (task === undefined) return undefined;
  const worktree = new Worktree(attempt.workspace, task);
  if (wantsWorktree) await worktree.request(attempt.signal);
  return worktree.isWanted ? worktree : undefined;
}

async function installedRunner(
  { runner, roleName, call }: SessionFields,
  { workspace }: Attempt,
): Promise<Runner> {
  if (!runner) {
    const unknown =
      call?.runner &&
      `there is no runner "${call.runner}"; define it under "runners" in .hookline/config.yaml`;
    throw new MissingDependency(unknown ?? runnerAdvice(roleName));
  }
  if (await hasProgram(runner.command[0] ?? '', workspace.root, runner.env.PATH)) return runner;
  throw new MissingDependency(installAdvice(runner));
}

/** How the prompt starts: with an agent file's text, else with the agent's or command's name, and then the arguments. */
async function openingOf(
  { role, call = {} }: SessionFields,
  { workspace: { root } }: Attempt,
): Promise<string> {
  const { agent: name = role.agent, mention, arguments: given = '' } = call;
  if (name === undefined) return given;
  const { agents } = await readAgents(root, (await listDefinitions(root)).filter(isAgentPath));
  const body = findAgent(agents, name)?.body;
  if (body !== undefined)
    return body.includes('$ARGUMENTS')
      ? body.replaceAll('$ARGUMENTS', () => given)
      : `${body.trim()}\n\n${given}`;
  if (mention === undefined) throw new MissingDependency(agentAdvice(agents, name));
  return `${mention} ${given}`;
}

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
