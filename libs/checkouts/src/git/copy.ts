import { constants, existsSync } from 'node:fs';
import type { Dirent, Stats } from 'node:fs';
import { copyFile, lstat, mkdir, readdir, readlink, realpath, rm, symlink } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import picomatch from 'picomatch';
import { hasCode, ifMissing } from '#contracts';

/** A glob that starts with "!" leaves out. Links stay links. Returns the paths of the files and links. */
export async function copyMatching(from: string, to: string, globs: string[]): Promise<string[]> {
  const tidy = (glob: string): string => posix.normalize(glob).replace(/\/$/, '');
  const wanted = globs.filter((glob) => !glob.startsWith('!')).map(tidy);
  const unwanted = globs.flatMap((glob) => (glob.startsWith('!') ? tidy(glob.slice(1)) : []));
  const isLeftOut = picomatch(unwanted, { dot: true });
  const copied = new Set<string>();
  const links: string[] = [];

  const copy = async (path: string, entry: Dirent | Stats): Promise<void> => {
    if (isLeftOut(path) || copied.has(path)) return;
    const [source, target] = [join(from, path), join(to, path)];
    if (entry.isDirectory()) {
      await mkdir(target, { recursive: true });
      const entries = await readdir(source, { withFileTypes: true });
      await Promise.all(entries.map((inner) => copy(join(path, inner.name), inner)));
    } else if (entry.isSymbolicLink()) {
      const link = await readlink(source);
      // A link into the source checkout is redirected, or writing through it would change the source.
      const moved = link.startsWith(`${from}/`) ? to + link.slice(from.length) : link;
      await replacePath(target, () => symlink(moved, target));
      copied.add(path);
      links.push(path);
    } else if (entry.isFile()) {
      await replacePath(target, () =>
        copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE),
      );
      copied.add(path);
    }
  };

  for (const glob of wanted) {
    for (const path of await matchesOf(glob, from, isLeftOut)) {
      await mkdir(dirname(join(to, path)), { recursive: true });
      await copy(path, await lstat(join(from, path)));
    }
  }
  // A link to something that was not copied leads to the original.
  for (const path of links.filter((link) => !existsSync(join(to, link)) && existsSync(join(from, link)))) {
    const original = await realpath(join(from, path));
    await replacePath(join(to, path), () => symlink(original, join(to, path)));
  }
  return [...copied];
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

/** Never writes through a link that is in the way. */
async function replacePath(path: string, create: () => Promise<void>): Promise<void> {
  try {
    await create();
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
    await rm(path, { recursive: true });
    await create();
  }
}
