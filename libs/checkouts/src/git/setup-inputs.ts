import { lstatSync, lutimesSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import picomatch from 'picomatch';
import { escapePath } from 'tinyglobby';
import { digestOf } from '#contracts/branch-names';
import type { TrackedPaths } from './leftovers.js';

/** What is ignored decides whether installed files show as a task's work. */
const ALWAYS = ['**/.gitignore'];

/** From the checkout's top. A glob that names a folder stands for all that is in it. */
export function inputGlobs(inputs: string[], prefix: string): string[] {
  const globs = inputs.map((glob) => posix.join(escapePath(prefix), glob).replace(/\/$/, ''));
  return [...ALWAYS, ...globs.flatMap((glob) => [glob, `${glob}/**`])];
}

export function digestOfInputs({ files }: TrackedPaths, globs: string[]): string {
  const isInput = picomatch(globs, { dot: true });
  return digestOf([...files].filter(([path]) => isInput(path)).join('\0'), 32);
}

/**
 * Returns globs for the tracked files that `work` read and `globs` do not list, as an install script does that builds
 * from the sources. A file stands for its folder, where the next commit may add another. It goes by access times, so it
 * finds none on a file system that keeps none.
 */
export async function undeclaredInputs(
  top: string,
  { files }: TrackedPaths,
  globs: string[],
  work: () => Promise<void>,
): Promise<string[]> {
  const isInput = picomatch(globs, { dot: true });
  const others = [...files.keys()].filter((path) => !isInput(path) && !path.endsWith('.gitattributes'));
  const statsOf = (path: string): Stats | undefined => lstatSync(join(top, path), { throwIfNoEntry: false });
  const wasRead = (stats: Stats | undefined): stats is Stats =>
    !!stats?.isFile() && stats.atimeMs > stats.mtimeMs;
  // The system records a read only while the access time is no later than the last write.
  for (const path of others) {
    const stats = statsOf(path);
    if (wasRead(stats)) lutimesSync(join(top, path), 0, stats.mtime);
  }
  await work();
  const read = others.filter((path) => wasRead(statsOf(path)));
  return [
    ...new Set(
      read.map((path) => (path.includes('/') ? `${escapePath(dirname(path))}/**` : escapePath(path))),
    ),
  ];
}
