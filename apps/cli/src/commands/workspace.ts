import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { HooklineError } from '#contracts';
import { revokeTrust, trust, Workspace } from '#workspace';
import { counted } from '#sdk/wording';
import { diagnosticLines } from '../output/diagnostics.js';
import type { Output } from '../output/output.js';
import { outputOf } from './command.js';

export function addWorkspaceCommands(program: Command): void {
  program
    .command('init')
    .description('write starter definitions in .hookline/, and trust this workspace')
    .option('--here', "make this folder the workspace, rather than the repository's root")
    .action(async ({ here }: { here?: boolean }, command: Command) => {
      const [output, current] = [outputOf(command), new Workspace(process.cwd())];
      const workspace = here ? current : Workspace.around(current.root);
      if (workspace.root !== current.root)
        output.note(
          `Writing to ${workspace.definitionsDir}, above this folder. To make this folder the workspace, run "hookline init --here".`,
        );
      await (await import('./init.js')).init(workspace, output);
    });

  program
    .command('trust')
    .description("let this workspace's definitions run on this machine")
    .option('--revoke', 'withdraw that trust')
    .action(({ revoke = false }: { revoke?: boolean }, command: Command) => {
      const workspace = Workspace.around(process.cwd());
      const { root } = workspace;
      let text = `Trusted ${root}.`;
      if (!revoke) trust(workspace);
      else if (!revokeTrust(workspace)) text = `${root} was not trusted.`;
      else
        text = `${root} is no longer trusted. A server that is running there goes on until "hookline down".`;
      outputOf(command).result({ root, trusted: !revoke }, () => text);
    });

  program
    .command('validate [files...]')
    .description("check definition files (default: the workspace's) without running them")
    .action((files: string[], _flags: object, command: Command) =>
      validate(Workspace.around(process.cwd()), files, outputOf(command)),
    );

  program
    .command('doctor')
    .description("check that this machine has all that the workspace's hooks need")
    .action(async (_flags: object, command: Command) => {
      await (await import('../doctor/doctor.js')).doctor(outputOf(command));
    });
}

async function validate(workspace: Workspace, given: string[], output: Output): Promise<void> {
  const { isConfigPath, isWorkspaceContextPath, listDefinitions, loadDefinitions, loadWorkspace } =
    await import('#hooks');
  const { root } = workspace;
  if (
    given.length === 0 &&
    !existsSync(workspace.definitionsDir) &&
    (await listDefinitions(root)).length === 0
  ) {
    throw new HooklineError(
      'invalid-request',
      `${root} has no .hookline folder; run "hookline init", or name the files to check`,
    );
  }

  // Named files are still read beside the workspace's secrets, roles and handlers.
  const own = await listDefinitions(root);
  const named = given
    .map((file) => relative(root, resolve(file)))
    .map((file) => (file.startsWith('..') ? resolve(root, file) : file));
  const beside = own.filter(
    (file) => isWorkspaceContextPath(file) && !(isConfigPath(file) && named.some(isConfigPath)),
  );
  const loaded = await (given.length === 0
    ? loadWorkspace(root, undefined, { checksEmitters: true })
    : loadDefinitions(root, [...new Set([...named, ...beside])]));
  const files = given.length === 0 ? loaded.files : named;
  const diagnostics = loaded.diagnostics.filter(({ file }) => given.length === 0 || files.includes(file));
  const errors = diagnostics.filter(({ severity }) => severity === 'error').length;

  output.result(
    {
      valid: errors === 0,
      files,
      hooks: loaded.hooks.length,
      templates: loaded.templates.length,
      diagnostics,
    },
    () => {
      const verdict =
        errors > 0
          ? `${counted(errors, 'error')}.`
          : `Valid: ${counted(loaded.hooks.length, 'hook')} and ${counted(loaded.templates.length, 'workflow template')} in ${counted(files.length, 'file')}.`;
      return [...diagnosticLines(diagnostics), verdict].join('\n');
    },
  );
  if (errors > 0) process.exitCode = 2;
}
