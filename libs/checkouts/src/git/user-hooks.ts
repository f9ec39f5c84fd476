import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { hooksFolderOf, literally, withoutLine } from '#git';
import type { Git } from '#git';

const USUAL_FOLDER = '.git/hooks';

interface HookFile {
  /** From the top of a checkout. */
  path: string;
  content: Buffer;
  mode: number;
}

/** The user's git hooks. A checkout gets copies, so that a hook manager that runs in it changes only those. */
export class UserHooks {
  private constructor(
    /** From the top of a checkout. */
    readonly folder: string,
    /** Those that a commit does not bring. */
    readonly files: HookFile[],
    private readonly source: string,
  ) {}

  static async of(main: Git): Promise<UserHooks> {
    const source = await hooksFolderOf(main);
    const fromTop = relative(main.cwd, source);
    const isInCheckout = !/^(\.\.|\.git)(\/|$)/.test(fromTop) && !isAbsolute(fromTop) && fromTop !== '';
    const folder = isInCheckout ? fromTop : USUAL_FOLDER;
    const names = !statSync(source, { throwIfNoEntry: false })?.isDirectory()
      ? []
      : isInCheckout
        ? (await main.once('ls-files', '-z', '--others', '--', literally(folder)))
            .split('\0')
            .filter(Boolean)
            .map((path) => relative(folder, path))
        : globSync('**', { cwd: source, dot: true, ignore: '*.sample' });
    const files = names.flatMap((name) => hookFile(join(source, name), join(folder, name)));
    return new UserHooks(folder, files, source);
  }

  hasAny(...names: string[]): boolean {
    // husky fills its folder "_" with a script for every hook, which does nothing unless the folder above has one too.
    const isHusky = basename(this.source) === '_' && existsSync(join(this.source, 'h'));
    return names.some(
      (name) =>
        hookFile(join(this.source, name), name).some(({ mode }) => (mode & 0o111) !== 0) &&
        (!isHusky || existsSync(join(this.source, '..', name))),
    );
  }
}

/** Without the line that notes events, which has no use in another repository. */
function hookFile(source: string, path: string): HookFile[] {
  const stats = statSync(source, { throwIfNoEntry: false });
  if (!stats?.isFile()) return [];
  // `latin1` gives any bytes back as they were.
  const text = withoutLine(readFileSync(source, 'latin1'));
  return text === '#!/bin/sh\n'
    ? []
    : [{ path, content: Buffer.from(text, 'latin1'), mode: stats.mode & 0o777 }];
}
