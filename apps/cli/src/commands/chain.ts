import { Option } from 'commander';
import type { Command } from 'commander';
import { HooklineError, TASK_STATUSES, taskSubject } from '#contracts';
import type { ChainVerb, JsonObject } from '#contracts';
import type { Committed } from '#engine/api';
import { collect, connect } from '#sdk';
import { describeBranch } from '#sdk/wording';
import type { Chain, ChainDetail } from '#tasks/api';
import { brief, compact, details, status, table, when } from '../output/layout.js';
import type { Output } from '../output/output.js';
import { detailLines, taskTable } from '../output/task.js';
import { connectAsUser, jsonObject, outputOf, printAll, repeated } from './command.js';
import { waitForGuards } from './wait-for-guards.js';
import { printOutcome, waitOption } from './wait.js';

interface AddFlags {
  title?: string;
  request?: string;
  workflow?: string;
  dependsOn?: string[];
  metadata?: JsonObject;
  hooks?: JsonObject;
  wait?: boolean;
}

interface TransitionFlags {
  reason?: string;
  wait?: boolean;
}

const VERDICTS = {
  approve: 'accept a chain whose tasks are all done',
  reject: 'send a finished chain back, so that it can take more tasks',
};

export function addChainCommands(program: Command): void {
  const chain = program.command('chain').description('group tasks in order');

  chain
    .command('add <id>')
    .description('add a chain')
    .option('--title <text>', 'its title')
    .option('--request <id>', 'the request that it serves; hooks see it as {{requestId}}')
    .option('--workflow <id>', 'the workflow that it belongs to')
    .option('--depends-on <chain>', 'start by itself once this chain is complete; may be repeated', repeated)
    .option('--metadata <json>', 'values for templates, as chain.metadata', jsonObject)
    .option('--hooks <json>', 'its own actions: onStart, onComplete, onApprove, onReject', jsonObject)
    .addOption(waitOption())
    .action(async (id: string, { request, workflow, wait, ...rest }: AddFlags, command: Command) => {
      const added = await connectAsUser().chains.add({
        ...rest,
        id,
        requestId: request,
        workflowId: workflow,
      });
      const within = added.workflowId === undefined ? '' : ` to workflow ${added.workflowId}`;
      await printOutcome(outputOf(command), added, `Added chain ${added.id}${within}.`, added.events, wait);
    });

  chain
    .command('start [id]')
    .description("start a chain's next task; a chain that depends on another waits, and starts by itself")
    .option('--workflow <id>', 'in place of an id: every chain of this workflow that is ready')
    .addOption(waitOption())
    .action(
      async (
        id: string | undefined,
        { workflow, wait }: TransitionFlags & { workflow?: string },
        command: Command,
      ) => {
        if ((id === undefined) === (workflow === undefined))
          throw new HooklineError('invalid-request', "give a chain's id or --workflow, one of the two");
        const output = outputOf(command);
        const chains: Committed<ChainDetail>[] = [];
        for (const each of id === undefined ? await readyIn(workflow ?? '') : [id])
          chains.push(await move(output, each, 'start'));
        const headline = chains.map(startOf).join('\n') || 'No chain is ready to start.';
        const events = chains.flatMap((each) => each.events);
        await printOutcome(output, id === undefined ? { chains } : (chains[0] ?? {}), headline, events, wait);
      },
    );

  for (const verb of ['approve', 'reject'] as const) {
    chain
      .command(`${verb} <id>`)
      .description(VERDICTS[verb])
      .option('--reason <text>', 'why; hooks see it as {{reason}}')
      .addOption(waitOption())
      .action(async (id: string, { reason, wait }: TransitionFlags, command: Command) => {
        const moved = await move(outputOf(command), id, verb, reason);
        const headline = `Chain ${id} is ${verb === 'approve' ? 'approved' : 'rejected, and can take more tasks'}.`;
        await printOutcome(outputOf(command), moved, headline, moved.events, wait);
      });
  }

  chain
    .command('list')
    .description('list chains')
    .option('--workflow <id>', 'only those of one workflow')
    .addOption(new Option('--status <status>', 'only those in one status').choices(TASK_STATUSES))
    .action((filter: { workflow?: string; status?: string }, command: Command) => {
      const { chains } = connect();
      return printAll(outputOf(command), {
        list: (page) => chains.list({ ...filter, ...page }),
        describe: (all) =>
          table(all, {
            CHAIN: ({ id }) => id,
            STATUS: statusOf,
            WORKFLOW: ({ workflowId }) => workflowId,
            AFTER: ({ dependsOn }) => dependsOn.join(', '),
            CREATED: ({ createdAt }) => when(createdAt),
            TITLE: ({ id, title }) => (title === id ? undefined : brief(title)),
          }),
        empty: 'No chains. Add one with "hookline chain add ID".',
      });
    });

  chain
    .command('show <id>')
    .description('show a chain and its tasks')
    .action(async (id: string, _flags: object, command: Command) => {
      const found = await connect().chains.get(id);
      outputOf(command).result(found, () => chainDetail(found));
    });
}

function move(output: Output, id: string, verb: ChainVerb, reason?: string): Promise<Committed<ChainDetail>> {
  return waitForGuards(
    output,
    ({ chains }, once) => chains.transition(id, verb, reason, once),
    ({ chains }) => chains.get(id),
  );
}

async function readyIn(workflow: string): Promise<string[]> {
  const { chains, workflows } = connect();
  await workflows.get(workflow);
  return (await collect((page) => chains.list({ ...page, workflow, status: 'todo' }))).items.map(
    ({ id }) => id,
  );
}

function startOf({ id, tasks, waitsFor }: ChainDetail): string {
  if (waitsFor.length > 0)
    return `Chain ${id} waits for ${waitsFor.join(', ')}, and will then start by itself.`;
  const current = tasks.find((task) => task.status === 'in-progress');
  return `Chain ${id} has started${current ? `, with task ${taskSubject(current.id, id)}` : ''}.`;
}

function statusOf(chain: Chain): string {
  return `${status(chain.status)}${chain.review ? `, ${chain.review}` : ''}`;
}

function chainDetail(chain: ChainDetail): string {
  const head = details({
    chain: chain.id,
    title: chain.title,
    status: statusOf(chain),
    request: chain.requestId,
    workflow: chain.workflowId,
    after: chain.dependsOn
      .map((id) => (chain.waitsFor.includes(id) ? `${id} (waiting for it)` : id))
      .join(', '),
    branch: chain.collected && describeBranch(chain.collected),
    ...detailLines(chain),
    metadata: compact(chain.metadata),
  });
  return `${head}\n\n${chain.tasks.length === 0 ? 'No tasks.' : taskTable(chain.tasks)}`;
}
