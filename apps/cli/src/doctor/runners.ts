import { execa } from 'execa';
import { installAdvice, isVendor } from '#contracts';
import type { Runner, Vendor } from '#contracts';
import { childPath, hasProgram, inheritedEnvironment, requireTrust } from '#workspace';
import type { Workspace } from '#workspace';

/** The first release of each CLI that has all the flags that Hookline passes. */
const OLDEST: Record<Vendor, string> = {
  claude: '2.1.259',
  copilot: '1.0.80',
  codex: '0.134.0',
  gemini: '0.72.0',
};
const PATIENCE_MS = 30_000;

export async function runnerProblem(runner: Runner, workspace: Workspace): Promise<string | undefined> {
  const { type, command, env } = runner;
  const [program = '', ...args] = command;
  if (!(await hasProgram(program, workspace.root, env.PATH))) return installAdvice(runner);
  if (!isVendor(type)) return undefined;

  // Asking for the version runs what the workspace has defined.
  requireTrust(workspace);
  const { stdout } = await execa(program, [...args, '--version'], {
    cwd: workspace.root,
    env: { ...inheritedEnvironment(), ...env, PATH: childPath(env.PATH) },
    extendEnv: false,
    input: '',
    timeout: PATIENCE_MS,
    reject: false,
  });
  const [version] = /\d+\.\d+\.\d+/.exec(stdout) ?? [];
  if (version === undefined || version.localeCompare(OLDEST[type], 'en', { numeric: true }) >= 0)
    return undefined;
  return `${type} ${version} lacks flags that Hookline needs; update it to ${OLDEST[type]} or later`;
}

/** On Linux, Codex's sandbox makes a user namespace. Where there is no `unshare` to try one with, the check passes. */
export async function codexSandboxProblem(): Promise<string | undefined> {
  const { exitCode, stderr } = await execa('unshare', ['--user', 'true'], { reject: false });
  if (!exitCode) return undefined;
  return (
    `it needs user namespaces, which are refused here (${stderr}), as under Docker's default seccomp profile; ` +
    'allow them, or give its roles "permissions: all" and let the container be the sandbox'
  );
}
