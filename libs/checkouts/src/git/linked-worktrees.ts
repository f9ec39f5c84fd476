import { cpSync, existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Git } from '#git';
import { fileIdentity } from '#workspace';
import { writeInside } from './copy.js';
import type { Origin } from './own-repository.js';

/** Earlier releases gave a task a linked worktree of the user's repository. */

const LINK = '.git.linked';

export function isLinkedWorktree(top: string): boolean {
  return (
    existsSync(join(top, LINK)) || statSync(join(top, '.git'), { throwIfNoEntry: false })?.isFile() === true
  );
}

/** A copy of a repository has the original's records of its worktrees, and must not work in those or delete them. */
export function isLinkedToAnother(top: string, shared: string | undefined): boolean {
  if (!isLinkedWorktree(top) || shared === undefined) return false;
  const theirs = fileIdentity(dirname(dirname(linkedFolderOf(top))));
  return theirs !== undefined && theirs !== fileIdentity(shared);
}

/** The folder in which git keeps a linked worktree's index and HEAD. */
async function registrationOf(main: Git, top: string): Promise<string> {
  return join(await main.sharedFolder(), 'worktrees', basename(linkedFolderOf(top)));
}

/** Removes git's record of a linked worktree that has the branch, and whose folder is gone or is another repository's. */
export async function forgetLinkedWorktree(main: Git, branch: string): Promise<void> {
  const shared = await main.sharedFolder();
  for (const head of globSync('worktrees/*/HEAD', { cwd: shared, absolute: true })) {
    if (readFileSync(head, 'utf8').trim() !== `ref: refs/heads/${branch}`) continue;
    const top = dirname(resolve(dirname(head), readFileSync(join(dirname(head), 'gitdir'), 'utf8').trim()));
    if (!isLinkedWorktree(top) || isLinkedToAnother(top, shared)) rmSync(dirname(head), { recursive: true });
  }
}

/** Gives a linked worktree a repository of its own, with its files, index and any merge as they are. A crash loses nothing. */
export async function unlink(origin: Origin, top: string, branch: string): Promise<void> {
  const { main } = origin;
  const registration = await registrationOf(main, top);
  if (!existsSync(join(top, LINK))) renameSync(join(top, '.git'), join(top, LINK));
  if (existsSync(registration)) {
    const isOwn = (path: string): boolean =>
      !/\/(commondir|gitdir|locked|modules)$/.test(path) || dirname(path) !== registration;
    cpSync(registration, join(top, '.git'), { recursive: true, preserveTimestamps: true, filter: isOwn });
    const current =
      /^ref: refs\/heads\/(.+)/.exec(readFileSync(join(registration, 'HEAD'), 'utf8'))?.[1] ?? branch;
    const tips: Record<string, string> = {};
    for (const ref of [branch, current].map((name) => `refs/heads/${name}`)) {
      const tip = await main.commitOf(ref);
      if (tip !== undefined) tips[`.git/${ref}`] = `${tip}\n`;
    }
    await origin.makeRepository(top, tips);
    for (const { path, content, mode } of origin.hooks.files) writeInside(top, path, content, mode);
    await embedSubmodules(main, registration);
    rmSync(registration, { recursive: true });
  }
  rmSync(join(top, LINK));
}

/** Each submodule's git folder moves into the submodule, the innermost first. */
async function embedSubmodules(main: Git, registration: string): Promise<void> {
  const configs = globSync('modules/**/config', {
    cwd: registration,
    absolute: true,
    ignore: '**/{objects,refs,logs}/**',
  });
  for (const config of configs.sort((a, b) => b.length - a.length)) {
    const tree = await main.ask('config', '--file', config, 'core.worktree');
    const own = tree === undefined ? undefined : resolve(dirname(config), tree, '.git');
    if (own === undefined || !existsSync(own)) continue;
    rmSync(own, { recursive: true });
    cpSync(dirname(config), own, { recursive: true, preserveTimestamps: true });
    await main.run('config', '--file', join(own, 'config'), '--unset', 'core.worktree');
  }
}

function linkedFolderOf(top: string): string {
  const file = [LINK, '.git'].map((name) => join(top, name)).find(existsSync) ?? '';
  return resolve(top, readFileSync(file, 'utf8').replace('gitdir:', '').trim());
}
