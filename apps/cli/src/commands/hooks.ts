import type { Command } from 'commander';
import { inDefinitionOrder } from '#contracts';
import type { JsonObject } from '#contracts';
import type { HookSummary } from '#hooks/api';
import { connect } from '#sdk';
import { describeChange } from '#sdk/wording';
import { brief, compact, details, table, when } from '../output/layout.js';
import { connectAsUser, jsonObject, outputOf, printAll } from './command.js';
import { addRegistryCommands } from './registry.js';
import { printOutcome, waitOption } from './wait.js';

interface RunFlags {
  data?: JsonObject;
  event?: string;
  subject?: string;
  wait?: boolean;
}

export function addHookCommands(program: Command): void {
  const hooks = program.command('hooks').description('see, change and run hooks');

  hooks
    .command('list')
    .description('list hooks, in the order in which they run')
    .action((_flags: object, command: Command) =>
      printAll(outputOf(command), {
        list: connect().hooks.list,
        describe: (all) =>
          table(all.toSorted(inDefinitionOrder), {
            HOOK: ({ name, enabled }) => (enabled ? name : `${name} (disabled)`),
            TRIGGER: triggerOf,
            ACTIONS: ({ actions }) => actions.map(({ type }) => type as string).join(', '),
            SUCCEEDED: ({ executionCount }) => executionCount,
            LAST: ({ lastExecutedAt }) => when(lastExecutedAt),
          }),
        empty: 'No hooks. Write some in .hookline/hooks.yaml.',
      }),
    );

  hooks
    .command('show <hook>')
    .description('show a hook, by name or id, as Hookline has read it')
    .action(async (nameOrId: string, _flags: object, command: Command) => {
      const hook = await connect().hooks.get(nameOrId);
      outputOf(command).result(hook, () =>
        details({
          hook: hook.name,
          id: hook.id,
          file: hook.file ?? 'none; it is kept in the registry',
          version: `${hook.version}, of ${when(hook.modifiedAt)}`,
          enabled: String(hook.enabled),
          trigger: triggerOf(hook),
          missed: hook.schedule?.missed,
          next: hook.nextTimes?.map((time) => inZone(time, hook.schedule?.timezone)).join('\n'),
          when: compact(hook.when),
          debounce: hook.debounce && compact(hook.debounce),
          concurrency: hook.concurrency && compact(hook.concurrency),
          'rate limit': hook.rateLimit && compact(hook.rateLimit),
          actions: hook.actions.map(compact).join('\n'),
          succeeded: hook.executionCount,
          last: when(hook.lastExecutedAt),
        }),
      );
    });

  hooks
    .command('history <hook>')
    .description("list a hook's versions, and who switched or removed it")
    .action((nameOrId: string, _flags: object, command: Command) =>
      printAll(outputOf(command), {
        list: () => connect().hooks.history(nameOrId),
        describe: (changes) =>
          table(changes, {
            TIME: ({ time }) => when(time),
            CHANGE: describeChange,
            BY: ({ user, file }) => user ?? file,
            DEFINITION: ({ definition }) =>
              definition && brief(compact({ ...definition, id: undefined }), 120),
          }),
        empty: 'It belongs to a task, chain or stage, and has no versions.',
      }),
    );

  hooks
    .command('run <hook>')
    .description('run one hook now, whatever its trigger and conditions')
    .option('--data <json>', 'its variables', jsonObject)
    .option('--event <id>', 'a past event to run it with')
    .option('--subject <subject>', 'what it is about; runs about one subject are handled in order')
    .addOption(waitOption())
    .action(async (nameOrId: string, { wait, event, ...request }: RunFlags, command: Command) => {
      const run = await connectAsUser().hooks.run(nameOrId, { ...request, eventId: event });
      await printOutcome(outputOf(command), run, `Asked for hook ${run.name}.`, run.events, wait);
    });

  addRegistryCommands(hooks);
}

function inZone(time: string, timeZone?: string): string {
  return `${new Date(time).toLocaleString('sv-SE', { timeZone })} ${timeZone}`;
}

function triggerOf({ triggers, timing, schedule }: HookSummary): string {
  if (schedule) return `schedule ${schedule.cron} (${schedule.timezone})`;
  return `${timing === 'before' ? 'before ' : ''}${triggers.join(', ') || 'manual'}`;
}
