import type { Command } from 'commander';
import type { JsonObject } from '#contracts';
import { connect } from '#sdk';
import { brief, compact, details, status, table, when } from '../output/layout.js';
import { connectAsUser, jsonObject, outputOf, printAll } from './command.js';
import { taskTable } from './task.js';
import { report, waitOption } from './wait.js';

interface AddFlags {
  title?: string;
  request?: string;
  metadata?: JsonObject;
  wait?: boolean;
}

export function addChainCommands(program: Command): void {
  const chain = program.command('chain').description('group tasks in order');

  chain
    .command('add <id>')
    .description('add a chain')
    .option('--title <text>', 'its title')
    .option('--request <id>', 'the request that it serves; hooks see it as {{requestId}}')
    .option('--metadata <json>', 'values for templates, as chain.metadata', jsonObject)
    .addOption(waitOption())
    .action(async (id: string, { title, request, metadata, wait }: AddFlags, command: Command) => {
      const added = await connectAsUser().chains.add({ id, title, requestId: request, metadata });
      await report(outputOf(command), added, `Added chain ${added.id}.`, added.events, wait);
    });

  chain
    .command('list')
    .description('list chains')
    .action((_flags: object, command: Command) =>
      printAll(outputOf(command), {
        list: connect().chains.list,
        describe: (chains) =>
          table(chains, {
            CHAIN: ({ id }) => id,
            STATUS: (each) => status(each.status),
            CREATED: ({ createdAt }) => when(createdAt),
            TITLE: ({ id, title }) => (title === id ? undefined : brief(title)),
          }),
        empty: 'No chains. Add one with "hookline chain add ID".',
      }),
    );

  chain
    .command('show <id>')
    .description('show a chain and its tasks')
    .action(async (id: string, _flags: object, command: Command) => {
      const found = await connect().chains.get(id);
      const { title, requestId: request, metadata, tasks } = found;
      outputOf(command).result(found, () => {
        const head = details({
          chain: id,
          title,
          status: status(found.status),
          request,
          metadata: compact(metadata),
        });
        return `${head}\n\n${tasks.length === 0 ? 'No tasks.' : taskTable(tasks)}`;
      });
    });
}
