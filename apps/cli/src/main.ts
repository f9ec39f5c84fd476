import { Command, CommanderError } from 'commander';
import { HooklineError, messageOf } from '#contracts';
import { VERSION } from '#workspace';
import { addCommands } from './commands/index.js';
import { failOnLostOutput, flushOutput } from './output/lost-output.js';
import { plain } from './output/output.js';

const program = new Command('hookline')
  .description('Runs coding agents unattended, lands their work, and tells you what needs you.')
  .version(VERSION)
  .option('--json', 'print JSON: one array for a list, one object a line for a stream')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('(add --help to see what it takes)')
  .exitOverride();

failOnLostOutput();

// The bundle is CommonJS, which has no top-level await.
void main();

async function main(): Promise<void> {
  await addCommands(program, process.argv[2]);
  try {
    await program.parseAsync();
  } catch (error) {
    process.exitCode = exitCodeFor(error);
  }
  await flushOutput();
  // A server that failed half-way through its start may have left connections open.
  process.exit();
}

/** 1 is a refusal or a failure, and 2 is wrong usage. */
function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const { code = 'internal', details = {} } = error instanceof HooklineError ? error : {};
  if (program.opts<{ json?: boolean }>().json)
    process.stdout.write(`${JSON.stringify({ ...details, code, detail: messageOf(error) })}\n`);
  process.stderr.write(`error: ${plain(messageOf(error))}\n`);
  return code === 'invalid-request' ? 2 : 1;
}
