import type { Command } from 'commander';
// A static import puts the commands that agents run most, and the client that all commands use, in the bundle's first file.
import { addTaskCommands } from './task.js';

type Loader = () => Promise<(program: Command) => void>;

/** By help heading. Each inner key lists the names of the commands that one module adds. */
const JOBS: Record<string, Record<string, Loader>> = {
  'Set up': {
    'init trust validate doctor': async () => (await import('./workspace.js')).addWorkspaceCommands,
    definitions: async () => (await import('./definitions.js')).addDefinitionCommands,
    allow: async () => (await import('./allow.js')).addAllowCommand,
    test: async () => (await import('./test.js')).addTestCommand,
    demo: async () => (await import('./demo.js')).addDemoCommand,
  },
  Run: {
    'up serve': async () => (await import('./server.js')).addServerCommands,
    'down logs service': async () => (await import('./background.js')).addBackgroundCommands,
    tokens: async () => (await import('./tokens.js')).addTokenCommands,
  },
  'See how it is going': {
    'report attention': async () => (await import('./report.js')).addReportCommands,
    watch: async () => (await import('./watch.js')).addWatchCommand,
    status: async () => (await import('./status.js')).addStatusCommand,
    dashboard: async () => (await import('./dashboard.js')).addDashboardCommand,
  },
  'Give it work': {
    plan: async () => (await import('./plan.js')).addPlanCommand,
    task: () => Promise.resolve(addTaskCommands),
    chain: async () => (await import('./chain.js')).addChainCommands,
    workflow: async () => (await import('./workflow.js')).addWorkflowCommands,
    'landing pause resume': async () => (await import('./landing.js')).addLandingCommands,
  },
  'Work with agents': {
    'ask answer questions': async () => (await import('./questions.js')).addQuestionCommands,
    sessions: async () => (await import('./sessions.js')).addSessionCommands,
    messages: async () => (await import('./messages.js')).addMessageCommands,
    agents: async () => (await import('./agents.js')).addAgentCommands,
    'mcp mcp-commands mcp-relay': async () => (await import('./mcp.js')).addMcpCommands,
  },
  'Hooks and events': {
    hooks: async () => (await import('./hooks.js')).addHookCommands,
    executions: async () => (await import('./executions.js')).addExecutionCommands,
    'emit events': async () => (await import('./events.js')).addEventCommands,
    'listen listeners': async () => (await import('./listen.js')).addListenCommands,
    git: async () => (await import('./git.js')).addGitCommands,
  },
  'Ask the history': {
    'why trace backtest': async () => (await import('./history.js')).addHistoryCommands,
    'replay rebuild': async () => (await import('./replay.js')).addReplayCommands,
    prune: async () => (await import('./prune.js')).addPruneCommand,
    'backup restore': async () => (await import('./backup.js')).addBackupCommands,
  },
};

/** Loading is most of a command's time, so only the module that is named is added; for help or a typo, all are. */
export async function addCommands(program: Command, name = ''): Promise<void> {
  const modules = Object.entries(JOBS).flatMap(([job, loaders]) =>
    Object.entries(loaders).map(([names, load]) => ({ job, names: names.split(' '), load })),
  );
  const named = modules.find(({ names }) => names.includes(name));
  for (const { job, load } of named ? [named] : modules) (await load())(program.commandsGroup(`${job}:`));
  if (named) return;
  (await import('./completion.js')).addCompletionCommand(program.commandsGroup('Help:'));
  program
    .helpCommand(false)
    .command('help [command...]')
    .description('show what a command takes')
    .action(async (words: string[]) => {
      await program.parseAsync([...words, '--help'], { from: 'user' });
    });
}
