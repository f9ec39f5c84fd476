import { mkdir, mkdtemp, realpath } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureTasklessWorktree, ensureWorktree, gitOf, handOver, withBlame } from '#checkouts/worker';
import {
  hasCode,
  installAdvice,
  MissingDependency,
  runnerAdvice,
  SESSION_QUEUE,
  taskSubject,
} from '#contracts';
import type { JsonObject, Runner, SessionFields } from '#contracts';
import { implement } from '#engine/worker';
import type { Attempt, Executor } from '#engine/worker';
import { removeLeftFolder } from '#sandbox/host';
import type { Renderer } from '#templates';
import { hasProgram } from '#workspace';
import { agentEnvironment } from './agent-environment.js';
import { sandboxOf } from './agent-sandbox.js';
import { runConversation } from './conversation.js';
import { agentLabel, stopEarlierAgents } from './earlier-agents.js';
import type { HandOverHooks } from './handed-hooks.js';
import {
  COMMANDS_SERVER,
  commandsServer,
  hooklineServer,
  selectedServers,
  startedByScripts,
} from './mcp-servers.js';
import { readBrief } from './read-brief.js';
import { relayServers } from './relayed-servers.js';
import type { AgentRun } from './run-agent.js';
import { scratchIn } from './scratch.js';
import type { LaunchOptions } from './runners/adapter.js';
import { textAt } from './runners/events.js';
import { ADAPTERS } from './runners/index.js';
import { sessionWorktree } from './session-worktree.js';
import { handOverWork } from './taskless-work.js';
import { Transcript } from './transcript.js';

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

export function sessionExecutor(handOverHooks: HandOverHooks): Executor {
  return implement(session, async (fields, given) => {
    const attempt = { ...given, secrets: agentEnvironment(fields, given).secrets };
    const transcript = await Transcript.open(fields.sessionId, attempt);
    const folder = await mkdtemp(join(await realpath(tmpdir()), 'hookline-session-'));
    try {
      await mkdir(scratchIn(folder));
      return await runSession(fields, { folder, transcript, handOverHooks }, attempt);
    } finally {
      await Promise.all([transcript.close(), removeLeftFolder(folder)]);
    }
  });
}

async function runSession(
  given: SessionFields,
  {
    folder,
    transcript,
    handOverHooks,
  }: { folder: string; transcript: Transcript; handOverHooks: HandOverHooks },
  attempt: Attempt,
): Promise<JsonObject> {
  const task = await findIfKept(given.task, (id) => attempt.api(({ tasks }) => tasks.get(id)));
  const fields = { ...given, task: task ? taskSubject(task.id, task.chainId) : given.task };
  const worktree = await sessionWorktree(fields, task, attempt);
  const runner = await installedRunner(fields, attempt);
  const opening = openingOf(fields);
  const workflow = task
    ? undefined
    : await findIfKept(fields.workflowId, (id) => attempt.api(({ workflows }) => workflows.get(id)));
  const { hooks, env: hookEnv } = await handOverHooks(fields, runner, folder, attempt);
  const brief = await readBrief(fields, task, attempt);
  await stopEarlierAgents(fields, attempt);
  if (worktree) {
    const ensure = fields.task === undefined ? ensureTasklessWorktree : ensureWorktree;
    await ensure(worktree, fields.worktree, attempt, (text) => {
      transcript.add({ kind: 'note', text });
    }).catch((error: unknown) => {
      throw attempt.signal.aborted ? error : withBlame(error, worktree, fields.worktree);
    });
    if (task?.status !== 'in-review') await worktree.offerBase(gitOf(attempt));
  }
  const sandbox = await sandboxOf(fields, { runner, task, worktree }, attempt);
  const { env, withheld } = agentEnvironment(fields, attempt);
  const isSandboxed = sandbox !== undefined;
  const options = await launchOptionsOf(
    fields,
    runner,
    { env: { ...env, ...hookEnv }, folder, hooks, isSandboxed },
    attempt,
  );

  const isCli = runner.type !== 'command';
  const run: AgentRun = {
    adapter: ADAPTERS[runner.type],
    options,
    sandbox,
    transcript,
    label: agentLabel(fields),
    cwd: worktree?.folder ?? attempt.workspace.root,
    stallTimeout: fields.role.stallTimeout ?? (isCli ? CLI_STALL_MS : undefined),
    warnings: [],
  };
  const relay = await relayServers(run, attempt);
  try {
    const output = await runConversation(
      fields,
      { ...fields, opening, task, brief, workflow, hasTools: isCli, sandbox },
      {
        ...run,
        options: { ...options, servers: { ...options.servers, ...relay?.servers } },
        sandbox: sandbox && { ...sandbox, urls: relay && [relay.origin] },
      },
      {
        worktree: worktree?.folder,
        branch: worktree?.branch,
        withheldEnv: withheld.length > 0 ? withheld : undefined,
      },
      attempt,
    );
    if (worktree && fields.task === undefined) await handOverWork(fields, worktree, output, attempt);
    return output;
  } finally {
    await relay?.close();
    if (worktree && !sandbox?.unchanging) await handOver(worktree, attempt);
  }
}

async function launchOptionsOf(
  fields: SessionFields,
  runner: Runner,
  { env, folder, hooks, isSandboxed }: Pick<LaunchOptions, 'env' | 'folder' | 'hooks' | 'isSandboxed'>,
  attempt: Attempt,
): Promise<LaunchOptions> {
  const { role, call, budgetUsd } = fields;
  const { args, allowTools, allowCommands = [], timeout } = role;
  const cliOptions = call?.cliOptions ?? {};
  const isCli = runner.type !== 'command';
  const selected = await selectedServers(fields, attempt);
  const commands = isCli &&
    allowCommands.length > 0 && { [COMMANDS_SERVER]: commandsServer(allowCommands, env) };
  // The agent can read the scripts, so in the sandbox the user's servers get none: the relay starts those.
  const scripted = await startedByScripts({ ...(isCli && !isSandboxed && selected), ...commands }, folder);
  return {
    command: runner.command,
    args,
    env,
    allowTools,
    allowCommands,
    cliOptions,
    folder,
    timeout,
    budgetUsd,
    hooks,
    isSandboxed,
    servers: { ...selected, ...scripted, hookline: hooklineServer(fields, env, attempt) },
    permissions: call?.permissions ?? role.permissions,
    model: call?.model ?? textAt(cliOptions, 'modelId') ?? role.model,
  };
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

function openingOf({ agentFile, call = {} }: SessionFields): string {
  const { mention, arguments: given = '' } = call;
  if (!agentFile) return given;
  if ('body' in agentFile)
    return agentFile.body.includes('$ARGUMENTS')
      ? agentFile.body.replaceAll('$ARGUMENTS', () => given)
      : `${agentFile.body.trim()}\n\n${given}`;
  if (mention === undefined) throw new MissingDependency(agentFile.advice);
  return `${mention} ${given}`;
}

/** An outside orchestrator's event may name a task or workflow that Hookline does not keep. */
async function findIfKept<Found>(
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
