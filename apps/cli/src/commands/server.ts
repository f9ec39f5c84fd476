import { Argument } from 'commander';
import type { Command } from 'commander';
import { DEFAULT_PORT } from '#contracts';
import type { ServerFlags } from '../server/run.js';
import { SERVICE_NAMES } from '../server/services.js';
import type { ServiceName } from '../server/services.js';
import { outputOf, wholeNumber } from './command.js';

const DEFAULT_CONCURRENCY = 16;

export function addServerCommands(program: Command): void {
  withServerOptions(program.command('up'))
    .description('run every service in one process')
    .action((flags: ServerFlags, command: Command) => run(undefined, flags, command));

  withServerOptions(program.command('serve'))
    .description('run one service, on PostgreSQL and NATS')
    .addArgument(new Argument('<service>').choices(SERVICE_NAMES))
    .action(run);
}

function withServerOptions(command: Command): Command {
  return command
    .option(
      '--port <n>',
      `the port to listen on (default: ${DEFAULT_PORT} for the API, else a free one)`,
      wholeNumber(0, 65_535),
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--trust', "trust this workspace's definitions, now and from now on")
    .option(
      '--concurrency <n>',
      'how many actions of each type run at once',
      wholeNumber(1, 10_000),
      DEFAULT_CONCURRENCY,
    );
}

async function run(service: ServiceName | undefined, flags: ServerFlags, command: Command): Promise<void> {
  const { runServer } = await import('../server/run.js');
  await runServer(service, flags, outputOf(command));
}
