import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '#contracts';
import { withoutCredentials } from '#contracts/task-environment';
import { changesIn, pathList } from '#git';
import type { Git, Settings } from '#git';

async function gitlinksIn(top: Git): Promise<string[]> {
  const entries = await top.names('ls-files', '--stage', '-z');
  return entries.flatMap((entry) => /^160000 [^\t]+\t(.+)$/s.exec(entry)?.[1] ?? []);
}

async function namesIn(top: Git): Promise<Map<string, string>> {
  const entries = await top.ask(
    'config',
    '--file',
    '.gitmodules',
    '-z',
    '--get-regexp',
    '^submodule\\..*\\.path$',
  );
  const pairs = [...(entries ?? '').matchAll(/submodule\.([^\n]+)\.path\n([^\0]+)/g)];
  return new Map(pairs.map(([, name = '', path = '']) => [path, name]));
}

/** `main` is at the top of the user's checkout, whose submodules are cloned where it has them. A submodule may be private or optional, so a failure to fetch it leaves its folder empty, with a note. */
export async function checkOutSubmodules(
  top: Git,
  main: Git,
  note: (text: string) => void,
  only?: string[],
): Promise<void> {
  const names = await namesIn(top);
  for (const path of names.size === 0 ? [] : await gitlinksIn(top)) {
    const name = names.get(path);
    if (name === undefined || only?.includes(path) === false) continue;
    const [folder, original] = [join(top.cwd, path), main.in(join(main.cwd, path))];
    try {
      await checkOutSubmodule(top, original, { name, path });
    } catch (error) {
      top.signal.throwIfAborted();
      note(`The submodule ${path} is not checked out: ${messageOf(error)}`);
      await top.script('rm -rf "$1"; mkdir "$1"', [folder]);
    }
    if (existsSync(join(folder, '.git'))) await checkOutSubmodules(top.in(folder), original, note);
  }
}

async function checkOutSubmodule(
  top: Git,
  main: Git,
  { name, path }: Record<'name' | 'path', string>,
): Promise<void> {
  const original = main.cwd;
  const update = async (settings: Settings, ...options: string[]): Promise<void> => {
    await top
      .with({ ...settings, [`submodule.${name}.active`]: 'true' })
      .run('submodule', '--quiet', 'update', ...options, '--', `:(literal)${path}`);
  };
  if (!existsSync(join(original, '.git'))) return update({}, '--init');

  // A clone from a path would link the user's files, which a task could then change.
  const local = { [`submodule.${name}.url`]: pathToFileURL(original).href, 'protocol.file.allow': 'always' };
  const hasCommit = await update(local, '--checkout').then(
    () => true,
    () => false,
  );
  const url = await main.ask('config', 'remote.origin.url');
  if (url && existsSync(join(top.cwd, path, '.git')))
    await top
      .in(join(top.cwd, path))
      .run('config', 'remote.origin.url', url.startsWith('http') ? withoutCredentials(url) : url);
  if (!hasCommit) await update({}, '--checkout', '--force');
}

export async function workInSubmodules(top: Git, main: Git, paths: string[]): Promise<string[]> {
  const found: string[] = [];
  const names = paths.length === 0 ? undefined : await namesIn(top);
  for (const path of paths) {
    const [inside, original] = [top.in(join(top.cwd, path)), main.in(join(main.cwd, path))];
    if (!existsSync(join(inside.cwd, '.git'))) {
      if (existsSync(inside.cwd) && readdirSync(inside.cwd).length > 0)
        found.push(`the files in ${path}, a submodule that is not checked out (move them)`);
      continue;
    }
    if (!names?.has(path)) {
      found.push(`the nested repository ${path} (delete its .git and run "git rm --cached" on it)`);
      continue;
    }
    const changed = (await changesIn(inside)).map((change) => join(path, change.path));
    if (changed.length > 0) found.push(`${pathList(changed)} (commit and push in the submodule ${path})`);

    // A worktree's copy of a submodule is deleted with it.
    const unpushed = await inside.run('rev-list', '--max-count=1', 'HEAD', '--not', '--remotes', '--');
    const isElsewhere = async (): Promise<boolean> =>
      (await main.ask('rev-parse', '--verify', '--quiet', `HEAD:${path}`)) === unpushed ||
      (await original.commitOf(unpushed)) !== undefined;
    if (unpushed !== '' && !(await isElsewhere()))
      found.push(
        `the commit ${unpushed.slice(0, 12)} of the submodule ${path}, which no remote has (push it)`,
      );
  }
  return found;
}
