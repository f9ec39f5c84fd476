import { existsSync } from 'node:fs';
import { chown, mkdir, mkdtemp, readFile, realpath, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { glob } from 'tinyglobby';
import { HooklineError, ifMissing } from '#contracts';
import { fileIdentity } from '#workspace';
import { findProgram, freePort, LOOPBACK, newPassword } from './local-server.js';
import type { LocalServer } from './local-server.js';

/** Debian and Homebrew keep PostgreSQL's programs off PATH. */
const INSTALLATIONS = [
  ['/usr/lib/postgresql', 'VERSION/bin'],
  ['/opt/homebrew/opt', 'postgresql@VERSION/bin'],
  ['/usr/local/opt', 'postgresql@VERSION/bin'],
] as const;
const HOMES_FOR_ROOT = '/var/lib/hookline';

type Owner = { uid: number; gid: number } | undefined;

export async function localPostgres(folder: string): Promise<LocalServer & { file: string }> {
  const link = join(folder, 'postgres');
  const versionFile = join(link, 'data/PG_VERSION');
  const isNew = !existsSync(versionFile);
  const bin = await programsOf(isNew ? '*' : (await readFile(versionFile, 'utf8')).trim());
  const owner =
    process.getuid?.() === 0 ? { uid: await idOfNobody('-u'), gid: await idOfNobody('-g') } : undefined;
  if (!existsSync(link)) await makeHome(link, owner);
  const home = await realpath(link);
  await claimHome(home, link);
  if (isNew) await initialise(bin, home, owner);

  const [port, password] = [await freePort(), await readFile(join(home, 'password'), 'utf8')];
  return {
    url: `postgres://hookline:${password}@${LOOPBACK}:${port}/postgres`,
    file: versionFile,
    program: {
      name: 'PostgreSQL',
      argv: [join(bin, 'postgres'), '-D', 'data', '-h', LOOPBACK, '-p', String(port), '-k', ''],
      options: { ...owner, cwd: home },
      ready: /ready to accept connections/,
    },
  };
}

async function programsOf(version: string): Promise<string> {
  const installed = await Promise.all(
    INSTALLATIONS.map(([cwd, pattern]) =>
      glob(pattern.replace('VERSION', version), {
        cwd,
        absolute: true,
        onlyDirectories: true,
        expandDirectories: false,
      }),
    ),
  );
  const newestFirst = installed.flat().sort().reverse();
  return dirname(await realpath(await findProgram('initdb', 'HOOKLINE_DATABASE_URL', newestFirst)));
}

async function idOfNobody(flag: '-u' | '-g'): Promise<number> {
  return Number((await execa('id', [flag, 'nobody'])).stdout);
}

/** PostgreSQL refuses to run as root, and no other user can reach into root's data folder. */
async function makeHome(link: string, owner: Owner): Promise<void> {
  await mkdir(owner ? HOMES_FOR_ROOT : link, { recursive: true });
  if (!owner) return;
  const home = await mkdtemp(join(HOMES_FOR_ROOT, 'postgres-'));
  await chown(home, owner.uid, owner.gid);
  await symlink(home, link);
}

/** A copy of the repository has the original's link to a home elsewhere, or else the pid file of its running server. */
async function claimHome(home: string, link: string): Promise<void> {
  const [linkFile, pidFile] = [join(home, 'link'), join(home, 'data/postmaster.pid')];
  const earlier = (await readFile(linkFile, 'utf8').catch(ifMissing)) ?? link;
  const isCopy = existsSync(earlier) && fileIdentity(dirname(earlier)) !== fileIdentity(dirname(link));
  if (isCopy && fileIdentity(earlier) === fileIdentity(home))
    throw new HooklineError(
      'conflict',
      `${link} is a copy of ${earlier}, and leads to that workspace's history; delete the link to begin a new one`,
    );
  if (isCopy) await rm(pidFile, { force: true });
  await writeFile(linkFile, link);
}

/** The data folder is made under a temporary name and then renamed, so that an interrupted one is never used. */
async function initialise(bin: string, home: string, owner: Owner): Promise<void> {
  await rm(join(home, 'new'), { recursive: true, force: true });
  await writeFile(join(home, 'password'), newPassword(), { mode: 0o600 });
  if (owner) await chown(join(home, 'password'), owner.uid, owner.gid);
  const access = ['--username=hookline', '--pwfile=password', '--auth=scram-sha-256'];
  await execa(join(bin, 'initdb'), ['new', ...access, '--encoding=UTF8', '--no-locale'], {
    ...owner,
    cwd: home,
  });
  await rename(join(home, 'new'), join(home, 'data'));
}
