import { setTimeout as sleep } from 'node:timers/promises';
import { Option } from 'commander';
import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import type { Replay } from '#history/api';
import { connect } from '#sdk';
import type { ReplayRequest } from '#sdk';
import { counted } from '#sdk/wording';
import { eventLine } from '../output/history.js';
import { progress } from '../output/progress.js';
import { connectAsUser, outputOf } from './command.js';
import { withRange } from './range.js';

const POLL_MS = 200;

export function addReplayCommands(program: Command): void {
  withRange(program.command('replay'))
    .description('give past events to a listener or a hook again')
    .addOption(
      new Option('--listener <name>', 'deliver them to this listener').conflicts(['hook', 'execute']),
    )
    .option('--parked', 'only the events that the listener has parked')
    .option('--hook <hook>', 'list those that this hook, as it is now, would run for')
    .option('--execute', 'and run it for them')
    .action(async (request: ReplayRequest, command: Command) => {
      if (!('listener' in request) && !('hook' in request)) command.error('error: give --listener or --hook');
      const [output, { history }] = [outputOf(command), connectAsUser()];
      const all: Replay['items'] = [];
      let after: string | undefined;
      do {
        const { items, next } = await history.replay({ ...request, after });
        for (const item of items)
          output.text(eventLine(item) + (item.refusal === undefined ? '' : `\n  refused: ${item.refusal}`));
        all.push(...items);
        after = next ?? undefined;
      } while (after !== undefined);

      const refused = all.filter(({ refusal }) => refusal !== undefined).length;
      if (refused > 0 && 'hook' in request && request.execute) process.exitCode = 1;
      const events =
        counted(all.length - refused, 'event') + (refused > 0 ? `, and is refused for ${refused}` : '');
      output.result(all, () => {
        if ('listener' in request) return `Listener ${request.listener} will get ${events} again.`;
        if (!request.execute)
          return `Hook ${request.hook} would run for ${events}. Nothing was run; --execute runs it.`;
        return `Hook ${request.hook} is queued for ${events}; see "hookline executions list --hook".`;
      });
    });

  program
    .command('rebuild')
    .description('make the read models again from the events, while Hookline runs; it runs no action')
    .action(async (_flags: object, command: Command) => {
      const [output, { history }] = [outputOf(command), connect()];
      const bar = progress(output, 'Rebuilding');
      let rebuild = await history.startRebuild();
      while (rebuild.status === 'running') {
        await sleep(POLL_MS);
        rebuild = await history.latestRebuild();
        bar.show(rebuild.position, rebuild.head);
      }
      bar.end();
      if (rebuild.status === 'failed')
        throw new HooklineError('internal', `the rebuild failed, and changed nothing: ${rebuild.error}`);
      output.result(rebuild, () => `Rebuilt the read models from ${counted(rebuild.position, 'event')}.`);
    });
}
