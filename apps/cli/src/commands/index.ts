import type { Command } from 'commander';
// A static import puts the commands that agents run most, and the client that all commands use, in the bundle's first file.
import { addTaskCommands } from './task.js';

/** The command groups in the order of the help. Each key lists the names of a group's commands. */
const GROUPS: Record<string, () => Promise<(program: Command) => void>> = {
  'init trust validate': async () => (await import('./workspace.js')).addWorkspaceCommands,
  test: async () => (await import('./test.js')).addTestCommand,
  'up serve': async () => (await import('./server.js')).addServerCommands,
  status: async () => (await import('./status.js')).addStatusCommand,
  'report attention': async () => (await import('./report.js')).addReportCommands,
  dashboard: async () => (await import('./dashboard.js')).addDashboardCommand,
  tokens: async () => (await import('./tokens.js')).addTokenCommands,
  task: () => Promise.resolve(addTaskCommands),
  chain: async () => (await import('./chain.js')).addChainCommands,
  'landing pause resume': async () => (await import('./plan.js')).addPlanCommands,
  workflow: async () => (await import('./workflow.js')).addWorkflowCommands,
  'emit events': async () => (await import('./events.js')).addEventCommands,
  executions: async () => (await import('./executions.js')).addExecutionCommands,
  hooks: async () => (await import('./hooks.js')).addHookCommands,
  'why trace backtest': async () => (await import('./history.js')).addHistoryCommands,
  'listen listeners': async () => (await import('./listen.js')).addListenCommands,
  'replay rebuild': async () => (await import('./replay.js')).addReplayCommands,
  'backup restore': async () => (await import('./backup.js')).addBackupCommands,
  git: async () => (await import('./git.js')).addGitCommands,
  'agents mcp doctor': async () => (await import('./agents.js')).addAgentCommands,
  'mcp-commands': async () => (await import('./mcp-commands.js')).addMcpCommandsCommand,
  'mcp-relay': async () => (await import('./mcp-relay.js')).addMcpRelayCommand,
  sessions: async () => (await import('./sessions.js')).addSessionCommands,
  'ask answer questions': async () => (await import('./questions.js')).addQuestionCommands,
  messages: async () => (await import('./messages.js')).addMessageCommands,
  demo: async () => (await import('./demo.js')).addDemoCommand,
};

/** Loading is most of a command's time, so only the group that is named is added; for help or a typo, all are. */
export async function addCommands(program: Command, name = ''): Promise<void> {
  const named = Object.entries(GROUPS).find(([names]) => names.split(' ').includes(name));
  const loaders = named ? [named[1]] : Object.values(GROUPS);
  for (const add of await Promise.all(loaders.map((load) => load()))) add(program);
}
