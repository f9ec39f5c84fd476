import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { glob } from 'tinyglobby';
import { messageOf, parseTaskName } from '#contracts';
import type { SessionFields } from '#contracts';
import { Git, Worktree } from '#git';
import { Renderer } from '#templates';
import { ActionFailure, runProcess } from '#worker';
import type { Attempt } from '#worker';
import type { Transcript } from './transcript.js';

/** The worktree that a session runs in, made and prepared if it is new. One with no task has none. */
export async function worktreeFor(
  {
    task,
    wantsWorktree,
    worktree: { setup, copy },
  }: Pick<SessionFields, 'task' | 'wantsWorktree' | 'worktree'>,
  transcript: Transcript,
  attempt: Attempt,
): Promise<Attempt['worktree']> {
  const { workspace, signal, secrets } = attempt;
  if (task === undefined || !(wantsWorktree || attempt.worktree)) return undefined;
  const worktree = new Worktree(workspace, task);
  const { chainId } = parseTaskName(task);
  const chain = chainId === undefined ? undefined : await attempt.api(({ chains }) => chains.get(chainId));

  const prepare = async (cwd: string): Promise<void> => {
    transcript.add({ kind: 'note', text: `Preparing a worktree on ${worktree.branch}` });
    const ignore = ['.git', '.hookline/{data,worktrees}'];
    for (const path of copy.length === 0
      ? []
      : await glob(copy, { cwd: workspace.root, dot: true, ignore })) {
      await cp(join(workspace.root, path), join(cwd, path), { dereference: true });
    }
    if (setup === undefined) return;
    const { script, env } = new Renderer({ ...attempt.variables, secrets: secrets.values }).command(setup);
    await runProcess({ argv: ['/bin/sh', '-c', script], cwd, env, input: '' }, attempt).catch(
      (error: unknown) => {
        throw new ActionFailure(
          `worktree.setup ${messageOf(error)}`,
          error instanceof ActionFailure ? error.output : undefined,
        );
      },
    );
  };
  const git = new Git(workspace.root, signal, attempt.env);
  return {
    folder: await worktree.ensure(git, chain && Worktree.branchOfChain(chain), prepare),
    branch: worktree.branch,
  };
}
