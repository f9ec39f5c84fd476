import { formatDiagnostic, messageOf } from '#contracts';
import { loadWorkspace } from '#hooks';
import { Secrets } from '#sdk';
import { hasProgram, requireTrust, setting, Workspace } from '#workspace';
import { counted } from '#sdk/wording';
import { paint, plain } from '../output/output.js';
import type { Output } from '../output/output.js';
import { Requirements } from './requirements.js';
import type { Check } from './check.js';
import { worktreeStates } from './worktrees.js';

/** Needs no server, and looks for programs only on this machine. */
export async function doctor(output: Output): Promise<void> {
  const workspace = Workspace.around(process.cwd());
  const loaded = await loadWorkspace(workspace.root);
  const errors = loaded.diagnostics.filter(({ severity }) => severity === 'error').map(formatDiagnostic);
  const needs = new Requirements(workspace, loaded);
  const basics: Record<string, Check> = {
    workspace: () => {
      if (!workspace.isInitialised) return `${workspace.root} has no .hookline folder; run "hookline init"`;
      requireTrust(workspace);
      return undefined;
    },
    definitions: () => errors.join('\n  ') || undefined,
    git: async () => ((await hasProgram('git', workspace.root)) ? undefined : 'install git'),
  };
  if (setting('NATS_URL') !== undefined)
    basics.NATS = async () => (await import('../server/nats-problem.js')).natsProblem();

  const secrets = new Secrets(loaded.config.secrets);
  const results: { name: string; ok: boolean; problem?: string; note?: string }[] = [];
  const worktrees = await worktreeStates(workspace);
  for (const [name, check] of [...Object.entries(basics), ...needs.checks, ...worktrees.checks]) {
    const found = await Promise.resolve().then(check).catch(messageOf);
    const problem = found && secrets.redact(found).replace(/^missing dependency: /, '');
    const note = worktrees.notes.get(name);
    results.push({ name, ok: problem === undefined, problem, note });
    output.text(
      problem === undefined
        ? `${paint.green('✓')} ${plain(note === undefined ? name : `${name}: ${note}`)}`
        : `${paint.red('✗')} ${plain(`${name}: ${problem}`)}`,
    );
  }
  await needs.close();

  const problems = results.filter(({ ok }) => !ok).length;
  output.result(results, () => (problems === 0 ? 'All is in place.' : `${counted(problems, 'problem')}.`));
  if (problems > 0) process.exitCode = 1;
}
