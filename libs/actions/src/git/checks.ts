import { ActionFailure } from '#engine/worker';
import type { Git } from '#git';

/** Refuses a name that git would read as an option, or as a revision such as `@{-1}`. */
export async function checkedRefName(git: Git, name: string): Promise<string> {
  if (
    !/^-|^(HEAD|@)$|\0/.test(name) &&
    (await git.ask('check-ref-format', `refs/heads/${name}`)) !== undefined
  )
    return name;
  throw new ActionFailure(`"${name}" cannot be the name of a branch or tag`, undefined, { permanent: true });
}

export async function currentBranch(git: Git): Promise<string> {
  const branch = await git.branch();
  if (branch === undefined) throw new Error(`no branch is checked out in ${git.cwd}`);
  return branch;
}
