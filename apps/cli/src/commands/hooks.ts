import type { Command } from 'commander';
import { inDefinitionOrder } from '#contracts';
import type { HookSummary } from '#contracts';
import { connect } from '#sdk';
import { compact, details, table, when } from '../output/layout.js';
import { outputOf, printAll } from './command.js';

export function addHookCommands(program: Command): void {
  const hooks = program.command('hooks').description('see the hooks in force');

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
          file: hook.file,
          enabled: String(hook.enabled),
          trigger: triggerOf(hook),
          when: compact(hook.when),
          actions: hook.actions.map(compact).join('\n'),
          succeeded: hook.executionCount,
          last: when(hook.lastExecutedAt),
        }),
      );
    });
}

function triggerOf({ triggers, timing }: HookSummary): string {
  return `${timing === 'before' ? 'before ' : ''}${triggers.join(', ') || 'manual'}`;
}
