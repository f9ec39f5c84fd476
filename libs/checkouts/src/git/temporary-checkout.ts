import { dirname, join, relative } from 'node:path';
import { digestOf } from '#contracts/branch-names';
import type { Git } from '#git';
import type { Workspace } from '#workspace';
import { addCheckout, deleteCheckout, makeIgnoredFolder } from './checkouts.js';
import { prepareCheckout } from './prepare.js';
import type { Preparation } from './prepare.js';
import { ownFoldersOf, rootOf, TEMPORARY_FOLDER } from './root.js';
import { withUserHooks } from './user-hooks.js';

/**
 * Made anew for each use, so that nothing of an earlier use or a crash is left. With no record, the checkout is never
 * taken for a task's.
 */
export class TemporaryCheckout {
  readonly folder: string;

  private constructor(
    private readonly source: Git,
    private readonly main: Git,
    private readonly path: string,
    private readonly ownFolders: string[],
  ) {
    this.folder = join(path, relative(main.cwd, source.cwd));
  }

  /**
   * `source` is in the main checkout, at the folder from which files are copied. Uses with the same `name` take turns,
   * and get the same path, by which build tools key their caches.
   */
  static async use<Result>(
    source: Git,
    workspace: Workspace,
    { name, root }: { name: string; root?: string },
    work: (checkout: TemporaryCheckout) => Promise<Result>,
  ): Promise<Result> {
    // `worktree.root` may be shared with other repositories, or hold the user's own files.
    const unique = digestOf(`${source.cwd}\0${name}`, 12);
    const path = join(rootOf(workspace, root), TEMPORARY_FOLDER, unique);
    const top = await source.top();
    return top.holding(join(await top.sharedFolder(), `hookline-lock-${unique}`), async (main) => {
      await deleteCheckout(main, path);
      try {
        return await work(
          new TemporaryCheckout(main.in(source.cwd), main, path, ownFoldersOf(workspace, root)),
        );
      } finally {
        // The next use deletes what is left, or says why it cannot.
        await deleteCheckout(main, path).catch(() => undefined);
      }
    });
  }

  async make(
    commit: string,
    { copy, setup, note }: Omit<Preparation, 'ownFolders'> & { note: (text: string) => void },
  ): Promise<Git> {
    const { source, main, path, ownFolders } = this;
    await makeIgnoredFolder(dirname(path));
    await addCheckout(main, path, commit, note);
    await prepareCheckout(source, path, {
      copy,
      ownFolders,
      setup: async (folder) => {
        // A glob may have matched a tracked file, and it is the commit's version that is to be tested.
        await main.in(path).run('reset', '--quiet', '--hard');
        await setup(folder);
      },
    });
    return withUserHooks(main, main.in(path));
  }
}
