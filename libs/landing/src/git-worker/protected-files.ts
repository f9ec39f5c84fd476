import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Worktree } from '#checkouts/git';
import { DEFINITION_FOLDERS } from '#contracts';
import type { Workspace } from '#workspace';

/** Protected files hold the rules by which tasks are judged. Paths are from the checkout's top. */
export function protectedAmong(files: string[], { path, folder }: Worktree, { root }: Workspace): string[] {
  const prefix = relative(path, folder);
  const folders = DEFINITION_FOLDERS.flatMap((name) => {
    // A folder of definitions may be a link to another place in the repository.
    const real = existsSync(join(root, name)) ? relative(root, realpathSync(join(root, name))) : name;
    return [name, real].map((each) => `${join(prefix, each).toLowerCase()}/`);
  });
  return files.filter((file) => {
    const name = `${file.toLowerCase()}/`;
    // A link or a submodule in the place of a folder above one can supply its files too.
    return folders.some((each) => name.startsWith(each) || each.startsWith(name));
  });
}
