import { execa } from 'execa';
import which from 'which';
import type { SandboxChoice } from '#contracts/sandbox';
import { setting } from '#workspace';

const PACKAGES = { bwrap: 'bubblewrap', socat: 'socat' };
const INSTALLERS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};
const NAMESPACES = [
  '--unshare-user',
  '--unshare-pid',
  '--unshare-net',
  '--ro-bind',
  '/',
  '/',
  '--proc',
  '/proc',
];
const OPT_OUT = 'To run tasks with no sandbox, set "sandbox: off" in .hookline/config.yaml';

let isKnownToWork = false;

/** For a server or a worker that is isolated already. */
export function isSandboxOffHere(): boolean {
  return /^(off|false|no|0)$/i.test(setting('SANDBOX') ?? '');
}

export function usesSandbox(choice: SandboxChoice | undefined): boolean {
  return choice !== 'off' && !isSandboxOffHere();
}

/** Why this machine has no sandbox, and what to type. */
export async function sandboxProblem(): Promise<string | undefined> {
  if (isKnownToWork || process.platform === 'darwin') return undefined;
  const problem = await linuxProblem();
  isKnownToWork = problem === undefined;
  return problem && `this machine has no sandbox, so it runs no task's code: ${problem}. ${OPT_OUT}`;
}

async function linuxProblem(): Promise<string | undefined> {
  const missing = Object.entries(PACKAGES).flatMap(([program, name]) => (has(program) ? [] : name));
  if (missing.length > 0) {
    const [, install = INSTALLERS['apt-get']] =
      Object.entries(INSTALLERS).find(([program]) => has(program)) ?? [];
    return `it lacks ${missing.join(' and ')}; run "sudo ${install} ${missing.join(' ')}"`;
  }
  const { failed, stderr } = await execa('bwrap', [...NAMESPACES, '/bin/sh', '-c', ':'], {
    reject: false,
    cwd: '/',
  });
  if (!failed) return undefined;
  return (
    `it refuses user namespaces (${stderr.split('\n')[0]}); on Ubuntu run "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0", ` +
    'elsewhere "sudo sysctl user.max_user_namespaces=15000", and in a container that is isolated already set HOOKLINE_SANDBOX=off'
  );
}

function has(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null;
}
