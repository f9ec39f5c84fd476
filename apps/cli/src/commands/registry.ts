import { Option } from 'commander';
import type { Command } from 'commander';
import { formatDiagnostic, HooklineError } from '#contracts';
import type { JsonObject } from '#contracts';
import type { SavedHook } from '#hooks/api';
import { connect } from '#sdk';
import { describeImport } from '#sdk/wording';
import { paint, plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { connectAsUser, jsonObject, outputOf, wholeNumber } from './command.js';

interface VersionFlags {
  ifVersion?: number;
}

export function addRegistryCommands(hooks: Command): void {
  hooks
    .command('create')
    .description('add a hook that is kept in the registry, not in a file')
    .argument('<json>', 'the hook, as in a hooks file', jsonObject)
    .action(async (definition: JsonObject, _flags: object, command: Command) => {
      printSaved(outputOf(command), await connectAsUser().hooks.create(definition), 'Created');
    });

  hooks
    .command('edit')
    .description('change a hook of the registry')
    .argument('<hook>')
    .argument('<json>', 'the keys to replace; null removes one', jsonObject)
    .addOption(versionOption())
    .action(async (nameOrId: string, patch: JsonObject, { ifVersion }: VersionFlags, command: Command) => {
      printSaved(
        outputOf(command),
        await connectAsUser().hooks.edit(nameOrId, patch, { ifVersion }),
        'Saved',
      );
    });

  for (const [verb, done, description] of [
    ['enable', 'Enabled', 'let a disabled hook run again'],
    ['disable', 'Disabled', 'stop a hook from running, without touching its file'],
  ] as const) {
    hooks
      .command(`${verb} <hook>`)
      .description(description)
      .action(async (nameOrId: string, _flags: object, command: Command) => {
        printSaved(
          outputOf(command),
          await connectAsUser().hooks.edit(nameOrId, { enabled: verb === 'enable' }),
          done,
        );
      });
  }

  hooks
    .command('delete <hook>')
    .description('remove a hook from the registry; its history stays')
    .addOption(versionOption())
    .action(async (nameOrId: string, { ifVersion }: VersionFlags, command: Command) => {
      outputOf(command).result(
        await connectAsUser().hooks.delete(nameOrId, { ifVersion }),
        () => `Deleted hook ${nameOrId}.`,
      );
    });

  hooks
    .command('import <file>')
    .description('add or replace the hooks of a JSON or YAML file; a faulty one stops no other')
    .action((file: string, _flags: object, command: Command) => importHooks(file, outputOf(command)));

  hooks
    .command('export')
    .description('print every hook as JSON, which an import or a hooks file takes')
    .action(async (_flags: object, command: Command) => {
      const all = await connect().hooks.export();
      outputOf(command).result(all, () => JSON.stringify(all, undefined, 2));
    });
}

function versionOption(): Option {
  return new Option('--if-version <n>', 'refuse if the hook is no longer at this version').argParser(
    wholeNumber(1, 999_999_999),
  );
}

function printSaved(output: Output, hook: SavedHook, done: string): void {
  for (const warning of hook.warnings) output.note(`warning: ${plain(warning)}`);
  output.result(hook, () => `${done} hook ${hook.name} (version ${hook.version}).`);
}

async function importHooks(path: string, output: Output): Promise<void> {
  const { hookEntries, readSource } = await import('#hooks');
  const file = await readSource(process.cwd(), path);
  const entries = hookEntries(file);
  if (file.isBroken)
    throw new HooklineError('invalid-request', file.diagnostics.map(formatDiagnostic).join('\n'));
  if (entries.length === 0) output.note(`warning: ${path} has no hooks`);

  const { items } = await connectAsUser().hooks.import(entries.map(([entry]) => entry));
  output.result(items, () => {
    const lines = items.flatMap(({ index, name = `entry ${index + 1}`, result, errors, warnings }) => {
      const place = `${path}:${file.lineOf(entries[index]?.[1] ?? [])}`;
      const head = plain(`${result.padEnd(9)} ${name}`);
      return [
        result === 'refused' ? paint.red(`${head} (${place})`) : head,
        ...[...errors, ...warnings.map((warning) => `warning: ${warning}`)].map((text) => `  ${plain(text)}`),
      ];
    });
    return [...lines, `${describeImport(items)}.`].join('\n');
  });
  if (items.some(({ result }) => result === 'refused')) process.exitCode = 1;
}
