import { constants, existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { copyFile, lstat, readdir, readlink, realpath, symlink } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import picomatch from 'picomatch';
import { ifMissing } from '#contracts';

export interface Match {
  path: string;
  kind: 'folder' | 'link' | 'file';
  /** Changes when the file does. */
  stamp?: number;
}

/** In the order of their paths. A glob that starts with "!" leaves out. */
export async function filesMatching(from: string, globs: string[]): Promise<Match[]> {
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(tidy);
  const isLeftOut = leftOutBy(globs);
  const found = new Map<string, Match>();

  const add = async (path: string): Promise<void> => {
    if (isLeftOut(path) || found.has(path)) return;
    const stats = await lstat(join(from, path));
    if (stats.isDirectory()) {
      found.set(path, { path, kind: 'folder' });
      await Promise.all((await readdir(join(from, path))).map((name) => add(join(path, name))));
    } else if (stats.isSymbolicLink() || stats.isFile()) {
      found.set(path, { path, kind: stats.isFile() ? 'file' : 'link', stamp: stats.ctimeMs });
    }
  };
  for (const glob of wanted) for (const path of await matchesOf(glob, from, isLeftOut)) await add(path);
  return [...found.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Those of the globs that match anything. */
export async function globsThatMatch(from: string, globs: string[]): Promise<string[]> {
  const isLeftOut = leftOutBy([...globs, '!.git']);
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const matches = await Promise.all(wanted.map((glob) => matchesOf(tidy(glob), from, isLeftOut)));
  return wanted.filter((_, index) => matches[index]?.some((path) => !isLeftOut(path)));
}

function tidy(glob: string): string {
  return posix.normalize(glob).replace(/\/$/, '');
}

function leftOutBy(globs: string[]): (path: string) => boolean {
  return picomatch(
    globs.flatMap((glob) => (glob.startsWith('!') ? tidy(glob.slice(1)) : [])),
    { dot: true },
  );
}

/** Copies into the folder `prefix` of a checkout. Links stay links. Returns the paths of the files and links, from its top. */
export async function copyFiles(
  from: string,
  top: string,
  prefix: string,
  matches: Match[],
): Promise<string[]> {
  const to = join(top, prefix);
  const folders = new Set(matches.map(({ path, kind }) => (kind === 'folder' ? path : dirname(path))));
  for (const folder of folders) makeFolderInside(top, join(prefix, folder));
  // A link that is matched beside files under it is not copied, since those have made a folder of it.
  const files = matches.filter(({ path }) => !folders.has(path));
  await Promise.all(
    files.map(async ({ path, kind }) => {
      const [source, target] = [join(from, path), cleared(join(to, path))];
      if (kind === 'file')
        return copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      const link = await readlink(source);
      // A link into the source checkout is redirected, or writing through it would change the source.
      return symlink(link.startsWith(`${from}/`) ? to + link.slice(from.length) : link, target);
    }),
  );
  // A link to something that was not copied leads to the original.
  for (const { path, kind } of files)
    if (kind === 'link' && !existsSync(join(to, path)) && existsSync(join(from, path)))
      await symlink(await realpath(join(from, path)), cleared(join(to, path)));
  return files.map(({ path }) => join(prefix, path));
}

export function writeInside(top: string, path: string, content: Buffer, mode: number): void {
  makeFolderInside(top, dirname(path));
  writeFileSync(cleared(join(top, path)), content, { mode });
}

/** A commit may have a link where a folder is wanted, and writing through that would leave the checkout. */
export function makeFolderInside(top: string, folder: string): void {
  let path = top;
  for (const name of folder.split('/')) {
    path = join(path, name);
    if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) mkdirSync(cleared(path));
  }
}

function cleared(path: string): string {
  rmSync(path, { recursive: true, force: true });
  return path;
}

/** The topmost paths that a glob matches. Glob libraries either follow links or omit them. */
async function matchesOf(
  glob: string,
  root: string,
  isLeftOut: (path: string) => boolean,
): Promise<string[]> {
  if (await lstat(join(root, glob)).catch(ifMissing)) return [glob];
  const matches = picomatch(glob, { dot: true });
  const depth = glob.includes('**') ? Infinity : glob.split('/').length;
  const search = async (folder: string): Promise<string[]> => {
    const entries = (await readdir(join(root, folder), { withFileTypes: true }).catch(ifMissing)) ?? [];
    const found = entries.map(async (entry) => {
      const path = join(folder, entry.name);
      if (isLeftOut(path)) return [];
      if (matches(path)) return [path];
      return entry.isDirectory() && path.split('/').length < depth ? search(path) : [];
    });
    return (await Promise.all(found)).flat();
  };
  return search(picomatch.scan(glob, { unescape: true }).base);
}
