import { mergeTree } from '#git';
import type { Git } from '#git';

/** Makes the change between two commits on top of another, or of a tree. Only git 2.40 can name a merge's base directly. */
export async function applyChange(
  git: Git,
  onto: string,
  { from, to }: { from: string; to: string },
): ReturnType<typeof mergeTree> {
  const onBase = (source: string): Promise<string> =>
    git.run('commit-tree', '-p', from, '-m', 'Compare', `${source}^{tree}`);
  const [ours, theirs] = await Promise.all([onBase(onto), onBase(to)]);
  return mergeTree(git, ours, theirs);
}
