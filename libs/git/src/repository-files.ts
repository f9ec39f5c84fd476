import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '#contracts';
import { ancestors, commonFolderOf, gitFolderOf } from '#workspace';

/** The refs that always name a commit. */
const COMMIT_REF = /^refs\/(heads|hookline)(\/[^./][^/]*)+$/;

/** Answers the commonest questions from git's own files, which takes a hundredth of the time of starting git. */
export class RepositoryFiles {
  private constructor(
    readonly top: string,
    readonly own: string,
    readonly shared: string,
  ) {}

  static around(folder: string): RepositoryFiles | undefined {
    for (const top of existsSync(folder) ? ancestors(realpathSync(folder)) : []) {
      const found = gitFolderOf(top);
      if (found === undefined) continue;
      const own = realpathSync(found);
      return new RepositoryFiles(top, own, commonFolderOf(own) ?? own);
    }
    return undefined;
  }

  /** Whether `read` can answer for a ref. */
  holds(ref: string): boolean {
    return (ref === 'HEAD' || COMMIT_REF.test(ref)) && !existsSync(join(this.shared, 'reftable'));
  }

  /** A commit, or the name of another ref. */
  read(ref: string): { commit?: string; ref?: string } {
    const text = textOf(join(ref === 'HEAD' ? this.own : this.shared, ref))?.trim();
    if (text?.startsWith('ref: ')) return { ref: text.slice('ref: '.length) };
    if (text !== undefined) return { commit: /^[\da-f]{40,}$/.exec(text)?.[0] };
    const packed = textOf(join(this.shared, 'packed-refs')) ?? '';
    const end = packed.indexOf(` ${ref}\n`);
    return end < 0 ? {} : { commit: packed.slice(packed.lastIndexOf('\n', end) + 1, end) };
  }
}

export function sharedFolderAround(folder: string): string | undefined {
  return RepositoryFiles.around(folder)?.shared;
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}
