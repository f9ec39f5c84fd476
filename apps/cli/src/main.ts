import { Command, CommanderError } from 'commander';
import { hasCode, HooklineError, messageOf } from '#contracts';
import { VERSION } from '#workspace';
import { addAgentCommands } from './commands/agents.js';
import { addChainCommands } from './commands/chain.js';
import { addDemoCommand } from './commands/demo.js';
import { addEventCommands } from './commands/events.js';
import { addExecutionCommands } from './commands/executions.js';
import { addBackupCommands } from './commands/backup.js';
import { addListenCommands } from './commands/listen.js';
import { addQuestionCommands } from './commands/questions.js';
import { addReplayCommands } from './commands/replay.js';
import { addGitCommands } from './commands/git.js';
import { addHookCommands } from './commands/hooks.js';
import { addMessageCommands } from './commands/messages.js';
import { addServerCommands } from './commands/server.js';
import { addSessionCommands } from './commands/sessions.js';
import { addStatusCommand } from './commands/status.js';
import { addTaskCommands } from './commands/task.js';
import { addWorkflowCommands } from './commands/workflow.js';
import { addWorkspaceCommands } from './commands/workspace.js';
import { plain } from './output/output.js';

const program = new Command('hookline')
  .description('Runs the actions that your team wrote down, every time, and remembers why.')
  .version(VERSION)
  .option('--json', 'print JSON: one array for a list, one object a line for a stream')
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

for (const addCommands of [
  addWorkspaceCommands,
  addServerCommands,
  addStatusCommand,
  addTaskCommands,
  addChainCommands,
  addWorkflowCommands,
  addEventCommands,
  addExecutionCommands,
  addHookCommands,
  addQuestionCommands,
  addListenCommands,
  addReplayCommands,
  addBackupCommands,
  addGitCommands,
  addAgentCommands,
  addSessionCommands,
  addMessageCommands,
  addDemoCommand,
]) {
  addCommands(program);
}

// `hookline events | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error) => {
  if (!hasCode(error, 'EPIPE')) throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeFor(error);
}
// A server that failed half-way through its start may have left connections open.
process.stdout.write('', () => process.stderr.write('', () => process.exit()));

/** Says what went wrong. 1 is a refusal or a failure, and 2 is wrong usage. */
function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const { code = 'internal', details = {} } = error instanceof HooklineError ? error : {};
  if (program.opts<{ json?: boolean }>().json)
    process.stdout.write(`${JSON.stringify({ ...details, code, detail: messageOf(error) })}\n`);
  process.stderr.write(`error: ${plain(messageOf(error))}\n`);
  return code === 'invalid-request' ? 2 : 1;
}
