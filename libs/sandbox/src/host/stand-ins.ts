import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Variables } from '#contracts/task-environment';
import type { Workspace } from '#workspace';
import { settingsWithoutCredentials, urlsIn } from '../registries.js';

/** What the sandbox has at a path whose real file is hidden. A tool can be pointed at it with `variable`. */
export type StandIn = { path: string } & ({ content: string; variable?: string } | { target: string });

/** The rest of git's settings sign, push or name the user's own programs. */
const GIT_SETTINGS =
  /^(user\.(name|email)|(author|committer|alias|filter|merge|pull|rebase)\..*|init\.defaultbranch|core\.(autocrlf|eol|safecrlf|whitespace|quotepath))$/;
const GIT_SETTINGS_MS = 30_000;

/** The user's settings for package managers and git, without their credentials, and the registries that they name. */
export async function usersSettings(
  workspace: Workspace,
  { env, home, caches }: { env: Variables; home: string; caches: string },
): Promise<{ standIns: StandIn[]; urls: string[] }> {
  const config = env.XDG_CONFIG_HOME ?? join(home, '.config');
  const cargo = join(env.CARGO_HOME ?? join(home, '.cargo'), 'config.toml');
  const pnpm = join(config, 'pnpm/rc');
  const files: [path: string, variable?: string][] = [
    [env.NPM_CONFIG_USERCONFIG ?? env.npm_config_userconfig ?? join(home, '.npmrc'), 'npm_config_userconfig'],
    [env.PIP_CONFIG_FILE ?? join(config, 'pip/pip.conf'), 'PIP_CONFIG_FILE'],
    [join(config, 'uv/uv.toml'), 'UV_CONFIG_FILE'],
    [env.GOENV ?? join(config, 'go/env'), 'GOENV'],
    ...['.yarnrc', '.yarnrc.yml', '.pip/pip.conf', '.condarc'].map((name): [string] => [join(home, name)]),
    [cargo],
  ];
  const copies = files.flatMap(([path, variable]) => {
    const content = cleanCopyOf(path);
    return content === '' ? [] : { path, content, variable };
  });
  // The project's files are read in the user's checkout, since a task could name any host in its own.
  const others = ['.npmrc', '.yarnrc', '.yarnrc.yml', '.cargo/config.toml'].map((name) =>
    join(workspace.root, name),
  );
  const texts = [
    ...copies.map(({ content }) => content),
    ...[...others, pnpm, '/etc/pip.conf'].map(cleanCopyOf),
  ];
  const gitFile = env.GIT_CONFIG_GLOBAL ?? join(home, '.gitconfig');
  return {
    urls: texts.flatMap(urlsIn),
    standIns: [
      ...copies,
      { path: gitFile, content: await gitSettings(workspace), variable: 'GIT_CONFIG_GLOBAL' },
      // pnpm would put its store in the checkout, as it cannot link files from another mount.
      { path: pnpm, content: `${cleanCopyOf(pnpm)}\nstore-dir=${join(caches, 'pnpm/store')}\n` },
      ...(copies.some(({ path }) => path === cargo)
        ? [{ path: join(caches, 'cargo/config.toml'), target: cargo }]
        : []),
    ],
  };
}

function cleanCopyOf(path: string): string {
  try {
    return settingsWithoutCredentials(readFileSync(path, 'utf8'));
  } catch {
    return '';
  }
}

let lastRead: { root: string; at: number; text: Promise<string> } | undefined;

/** One task starts several processes within seconds, and they share one reading. */
function gitSettings({ root }: Workspace): Promise<string> {
  if (lastRead?.root !== root || performance.now() - lastRead.at > GIT_SETTINGS_MS)
    lastRead = { root, at: performance.now(), text: readGitSettings(root) };
  return lastRead.text;
}

async function readGitSettings(root: string): Promise<string> {
  const args = ['config', '--global', '--includes', '--list', '-z'];
  const { stdout: listed } = await execa('git', args, { cwd: root, reject: false });
  const sections = listed.split('\0').flatMap((entry) => {
    const [key = '', ...lines] = entry.split('\n');
    const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/.exec(key) ?? [];
    const heading = subsection === undefined ? section : `${section} ${JSON.stringify(subsection)}`;
    return GIT_SETTINGS.test(key)
      ? `[${heading}]\n${name} = ${JSON.stringify(lines.join('\n') || 'true')}\n`
      : [];
  });
  return sections.join('');
}
