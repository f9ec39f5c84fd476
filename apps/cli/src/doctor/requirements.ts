import { callOf, executorOf, modelAdvice } from '#actions';
import type { AgentFields, McpFields } from '#actions';
import { rootOf as worktreeRootOf } from '#checkouts/git';
import {
  agentAdvice,
  canEdit,
  areaOf,
  CALL_ROLE,
  canonicalRole,
  findAgent,
  handlerQueue,
  roleOf,
  runnerAdvice,
  runnerOf,
  usesPullRequests,
} from '#contracts';
import type { Action, Hook, SelectedTool } from '#contracts';
import { Git, GitHooks, githubToken, repositoryOf } from '#git';
import type { LoadedWorkspace } from '#hooks';
import { McpClients, readServers, refuseUnknownArguments } from '#mcp';
import { sandboxProblem, usesSandbox } from '#sandbox/host';
import { connect, Secrets } from '#sdk';
import { requireTrust } from '#workspace';
import type { Workspace } from '#workspace';
import type { Check } from './check.js';
import { codexSandboxProblem, runnerProblem } from './runners.js';
import { identityObstacle, landingObstacle, worktreeObstacle } from './worktrees.js';

const PATIENCE_MS = 60_000;

export class Requirements {
  readonly checks = new Map<string, Check>();
  private readonly clients = new McpClients();

  constructor(
    private readonly workspace: Workspace,
    private readonly loaded: LoadedWorkspace,
  ) {
    const { config, hooks, templates } = loaded;
    for (const name of config.secrets)
      this.checks.set(`secret ${name}`, () => (process.env[name] ? undefined : 'it is not set'));
    for (const role of Object.keys(config.roles)) if (runnerOf(config, role)) this.role(role);
    const triggers = hooks.flatMap((hook) => (hook.enabled && !isOnPullRequests(hook) ? hook.triggers : []));
    if (triggers.some((trigger) => areaOf(trigger) === 'git')) this.gitHooks();
    const { landing } = config;
    if (landing) this.checks.set('landing', () => landingObstacle(this.git, landing));
    if (usesPullRequests(landing) || config.github.issues) {
      this.github();
      this.githubAccess();
    }
    if (landing) this.gitIdentity();
    if (landing && usesSandbox(config.sandbox)) this.checks.set('sandbox', sandboxProblem);
    const stageHooks = templates.flatMap(({ stages }) =>
      stages.flatMap((stage) => Object.values(stage.hooks)),
    );
    for (const { actions } of [...hooks.filter(({ enabled }) => enabled), ...stageHooks])
      for (const action of actions) this.action(action);
  }

  close(): Promise<void> {
    return this.clients.close();
  }

  private handler(name: string): void {
    const isServed = async (): Promise<boolean> =>
      (await connect().status()).queues.some(
        ({ queue, workers }) => queue === handlerQueue(name) && workers > 0,
      );
    this.checks.set(`handler ${name}`, async () =>
      // If no server is running, no SDK program can be serving the handler.
      this.loaded.handlers.includes(name) || (await isServed().catch(() => false))
        ? undefined
        : `add .hookline/handlers/${name}.mjs, or start the program that serves it`,
    );
  }

  private action(action: Action): void {
    const { role, worktree, handler, operation } = action.fields;
    const type = executorOf(action);
    if (type === 'spawn_agent' && typeof role === 'string' && !role.includes('{'))
      this.role(canonicalRole(role));
    if (worktree === true) this.worktrees();
    if (type === 'git' && (operation === 'commit' || operation === 'merge')) this.gitIdentity();
    if (type === 'custom' && typeof handler === 'string') this.handler(handler);
    if (type === 'agent') {
      const fields = action.fields as AgentFields;
      const { runner, agent, mention, tools = [] } = callOf(fields);
      this.role(fields.role ?? CALL_ROLE, runner);
      if (agent !== undefined && mention === undefined) this.agent(agent);
      if (tools.length > 0) this.tools(tools, []);
    }
    if (type === 'github') this.github(action.fields.repository as string | undefined);
    if (type === 'mcp') {
      const { tools, arguments: templates, literals, modelId } = action.fields as McpFields;
      this.tools(tools, Object.keys({ ...templates, ...literals }), modelId === undefined);
      if (modelId !== undefined) this.model(modelId);
    }
  }

  private role(name: string, asked?: string): void {
    const { config } = this.loaded;
    const { agent, worktree, fallback, permissions } = roleOf(config, name);
    const runner = runnerOf(config, name, asked);
    if (agent !== undefined) this.agent(agent);
    const hasWorktree = worktree ?? (config.landing !== undefined && canEdit(config, name));
    if (hasWorktree) this.worktrees();
    if (fallback !== undefined && asked === undefined) this.role(name, fallback);
    if (!runner) {
      this.checks.set(asked ? `runner ${asked}` : `role ${name}`, () =>
        asked ? 'define it under "runners" in .hookline/config.yaml' : runnerAdvice(name),
      );
      return;
    }
    this.checks.set(`runner ${runner.name}`, () => runnerProblem(runner, this.workspace));
    if (runner.type === 'codex' && permissions !== 'all' && !(hasWorktree && usesSandbox(config.sandbox)))
      this.checks.set('Codex sandbox', codexSandboxProblem);
  }

  private agent(id: string): void {
    const { agents } = this.loaded;
    this.checks.set(`agent ${id}`, () => (findAgent(agents, id) ? undefined : agentAdvice(agents, id)));
  }

  private worktrees(): void {
    const root = worktreeRootOf(this.workspace, this.loaded.config.worktree.root);
    this.checks.set('worktrees', () => worktreeObstacle(this.git, root));
    if (usesSandbox(this.loaded.config.sandbox)) this.checks.set('sandbox', sandboxProblem);
  }

  private gitIdentity(): void {
    this.checks.set('git identity', () => identityObstacle(this.git));
  }

  private gitHooks(): void {
    this.checks.set('git hooks', async () =>
      (await (await GitHooks.of(this.git)).areInstalled()) ? undefined : 'run "hookline git install-hooks"',
    );
  }

  private github(repository = this.loaded.config.github.repository): void {
    this.checks.set('GitHub token', () => githubToken() && undefined);
    if (repository === undefined)
      this.checks.set(
        'GitHub repository',
        async () => (await repositoryOf(undefined, this.git)) && undefined,
      );
  }

  private githubAccess(): void {
    this.checks.set('GitHub access', async () => {
      // The workspace's settings say where the token is sent.
      requireTrust(this.workspace);
      const git = new Git(this.workspace.root, AbortSignal.timeout(PATIENCE_MS));
      return (await import('./github.js')).githubObstacle(git, this.loaded.config);
    });
  }

  private tools(selected: SelectedTool[], parameters: string[], isCalledDirectly = false): void {
    const names = selected.map(({ server, tool }) => `${server}/${tool}`).join(', ');
    this.checks.set(`MCP ${names}${parameters.length > 0 ? ` (${parameters.join(', ')})` : ''}`, async () => {
      // Listing a server's tools runs that server.
      requireTrust(this.workspace);
      const servers = await readServers(this.where, this.loaded.config.mcpServers);
      const tools = await this.clients.find(selected, servers, 1, AbortSignal.timeout(PATIENCE_MS));
      refuseUnknownArguments(tools, parameters);
      const unmapped = tools
        .flatMap(({ schema }) => schema.required ?? [])
        .filter((name) => !parameters.includes(name));
      return isCalledDirectly && unmapped.length > 0
        ? `nothing is mapped to the required ${unmapped.join(', ')}`
        : undefined;
    });
  }

  private model(modelId: string): void {
    const { models } = this.loaded.config;
    this.checks.set(`model ${modelId}`, async () => {
      const model = Object.hasOwn(models, modelId) ? models[modelId] : undefined;
      if (!model) return modelAdvice(modelId, models);
      (await import('#mcp/model-loop')).languageModel({ modelId, model }, this.where);
      return undefined;
    });
  }

  get git(): Git {
    return new Git(this.workspace.root, new AbortController().signal);
  }

  private get where(): Parameters<typeof readServers>[0] {
    return { root: this.workspace.root, secrets: new Secrets(this.loaded.config.secrets).values };
  }
}

/** Pull request events come from GitHub, so such a hook does not need git's hooks. */
function isOnPullRequests({ triggers, when }: Hook): boolean {
  return (when.operation ?? triggers).every((name) => name.endsWith('pull-request-created'));
}
