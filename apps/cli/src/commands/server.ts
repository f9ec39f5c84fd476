import { Argument, InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { DEFAULT_PORT, HooklineError } from '#contracts';
import { STARTED_BY } from '../server/flags.js';
import type { ServerFlags } from '../server/flags.js';
import { SERVICE_NAMES } from '../server/services.js';
import type { ServiceName } from '../server/services.js';
import { outputOf, wholeNumber } from './command.js';

const DEFAULT_CONCURRENCY = 16;
const MAX_COPIES = 64;

export function addServerCommands(program: Command): void {
  withUpOptions(program.command('up'))
    .description('run every service in one process, or with --cluster each in its own')
    .option('-d, --detach', 'run in the background, and return once it is ready')
    .addOption(new Option('--started-by <what>').choices(STARTED_BY).conflicts('detach').hideHelp())
    .action(async (flags: ServerFlags, command: Command) => {
      const start = flags.detach
        ? (await import('../background/start.js')).detach
        : (await import('../server/run.js')).up;
      await start(flags, outputOf(command));
    });

  withServerOptions(program.command('serve'))
    .description('run one service, on PostgreSQL and NATS')
    .option('--remote', 'run a worker in an empty folder, with its own copy of the repository')
    .addArgument(new Argument('<service>').choices(SERVICE_NAMES))
    .action(async (service: ServiceName, flags: ServerFlags, command: Command) =>
      (await import('../server/run.js')).serve(service, flags, outputOf(command)),
    );
}

export function withUpOptions(command: Command): Command {
  return withServerOptions(command)
    .option('--cluster', 'use PostgreSQL and NATS, and start those for which there is no URL')
    .option(
      '--scale <service=n>',
      'with --cluster, how many copies of a service to run; may be repeated',
      scale,
    )
    .hook('preAction', () => {
      const flags = command.opts<ServerFlags>();
      if (flags.scale && !flags.cluster)
        throw new HooklineError('invalid-request', '--scale needs --cluster');
    });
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

function scale(value: string, earlier: ServerFlags['scale']): ServerFlags['scale'] {
  const [, given, copies = ''] = /^(.*)=(.*)$/.exec(value) ?? [];
  const service = SERVICE_NAMES.find((name) => name === given);
  if (!service)
    throw new InvalidArgumentError(
      `It must be like command-worker=3, with one of: ${SERVICE_NAMES.join(', ')}.`,
    );
  return { ...earlier, [service]: wholeNumber(service === 'orchestrator' ? 1 : 0, MAX_COPIES)(copies) };
}
