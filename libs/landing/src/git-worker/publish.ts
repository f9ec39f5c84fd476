import { pushRef, withTrailer } from '#actions/git';
import { runOperation } from '#actions/github';
import { landingsSince } from '#checkouts/git';
import { firstCharacters } from '#contracts';
import type { GithubSettings, WorktreeSettings } from '#contracts';
import type { Attempt } from '#engine/worker';
import { commitTree, githubToken, mergeTree, repositoryAt, repositoryOf } from '#git';
import type { Git } from '#git';
import { subjectLine } from '../commit-message.js';
import { branchToPublish } from '../steps.js';
import type { PublishResult, PublishStep } from '../steps.js';
import { Checks } from './checks.js';
import { commitThatBrought, landingMessage, workOf } from './history.js';
import { refresh } from './pull-request.js';
import { Resolver } from './resolver.js';
import { fetchRequiredBranch, fetchTarget, remoteOfTarget } from './target.js';

/** GitHub's limits, less room for the hidden comment that ends the body. */
const TITLE_CHARACTERS = 256;
const BODY_CHARACTERS = 60_000;

export async function publish(
  git: Git,
  step: PublishStep & { github: GithubSettings; worktreeSettings: WorktreeSettings },
  attempt: Attempt,
): Promise<PublishResult> {
  const { target, subject, commit, github, ofChain } = step;
  // Nothing is pushed while no pull request could be opened for it.
  githubToken();
  const repository = await repositoryOf(github.repository, git);
  const branch = branchToPublish(step);
  const { commit: tip } = await fetchRequiredBranch(git, target);
  const commitHash = await commitThatBrought(git, tip, commit);
  if (commitHash !== undefined) return { result: 'merged', commitHash };

  const found = (await fetchTarget(git, target, branch))?.commit;
  const own = await withoutRemovedCommits(git, step, tip, found, attempt);
  if (own === undefined) return { result: 'conflict' };
  const kept = await (ofChain ? withOthersCommits : withoutOthersCommits)(
    git,
    step,
    { own, found, tip },
    attempt,
  );
  if (kept === undefined) return { result: 'foreign' };
  let head = kept;
  if (step.withTarget && !(await git.contains(head, tip))) {
    const plain = await mergeTree(git, head, tip);
    const merged = plain.conflicts
      ? await new Resolver(git, step, new Checks(), attempt).resolve(tip, head)
      : plain;
    if ('unresolved' in merged) return { result: 'conflict', files: merged.unresolved };
    const { tree } = merged;
    const message = withTrailer(`Merge ${target} into ${branch}`, attempt);
    head = await commitTree(git, { tree, parents: [head, tip], message });
  }
  const remote = await remoteOfTarget(git, target);
  if (head !== found) {
    // Rework may have amended what was pushed. The lease overwrites only the commit that was just looked at.
    const ref = `refs/heads/${branch}`;
    const options = [`--force-with-lease=${ref}:${found ?? ''}`];
    await pushRef(git, remote, ref, { source: head, options });
  }

  const [owner] = ((await repositoryAt(git, remote)) ?? repository).split('/');
  const from = repository.startsWith(`${owner}/`) ? branch : `${owner}:${branch}`;
  const fitted = (text: string, length: number): string =>
    firstCharacters(attempt.secrets.redact(text), length);
  const text = {
    title: fitted(subjectLine(step), TITLE_CHARACTERS),
    body: fitted(step.body, BODY_CHARACTERS),
  };
  const place = { baseUrl: github.baseUrl, repository, head: from, base: target };
  const { number, url } =
    ofChain?.pull ??
    (await runOperation(
      { operation: 'create-pr', ...place, ...text, draft: ofChain?.isDraft },
      attempt,
      subject,
    ));
  const pull = { repository, number: number as number, url: url as string };
  if (!ofChain) return { result: 'published', head, ...pull };
  const shown = await refresh(git, { ...pull, ...text, github, isDraft: ofChain.isDraft }, attempt);
  return shown.isOpen || shown.head === head
    ? { result: 'published', head, own: kept === own || kept === step.pushed ? head : own, ...pull }
    : { result: 'ended' };
}

/** The commit to publish, the head of the remote's branch, and the remote's target. */
type Commits = { own: string; found?: string; tip: string };

/** A task's pull request is merged by Hookline, so it may hold only what was approved. */
async function withoutOthersCommits(
  git: Git,
  { commit, pushed, isPushed }: PublishStep,
  { own, found, tip }: Commits,
): Promise<string | undefined> {
  if (found === undefined || found === own) return own;
  const isOurs = isPushed && found === pushed && own === commit && (await git.contains(found, own));
  if (isOurs || (await addsOnlyTarget(git, found, own, tip))) return found;
  return found === pushed || (await git.contains(commit, found)) ? own : undefined;
}

/** A chain's is merged by a person, so what people push stays, unless it conflicts or builds on a cancelled task. */
async function withOthersCommits(
  git: Git,
  step: PublishStep,
  { own, found }: Commits,
  attempt: Attempt,
): Promise<string | undefined> {
  const { pushed, isPushed } = step;
  if (found === undefined || (await git.contains(own, found))) return own;
  if (isPushed && (await git.contains(found, own))) return found;
  if (found === pushed) return own;
  if (pushed === undefined || !(await git.contains(own, pushed))) return undefined;
  if (await git.contains(found, own)) return found;
  const { tree, conflicts } = await mergeTree(git, found, own);
  const message = withTrailer(`Merge ${step.subject} into ${branchToPublish(step)}`, attempt);
  return conflicts ? undefined : commitTree(git, { tree, parents: [found, own], message });
}

/**
 * The approved commit, or one with only its own work if it holds commits that were removed from the target. None if that
 * work conflicts with the target. `found` is the remote branch's head, which may hold such a commit already.
 */
async function withoutRemovedCommits(
  git: Git,
  step: PublishStep,
  tip: string,
  found: string | undefined,
  attempt: Attempt,
): Promise<string | undefined> {
  const { target, commit } = step;
  const { tree, conflicts, hasRemoved } = await workOf(git, attempt, step, target).merge(tip, commit);
  if (!hasRemoved) return commit;
  const earlier =
    found && (await landingsSince(git, tip, found)).findLast(({ approved }) => approved === commit);
  // Anyone who can push could copy a trailer, so the commit must also give the same tree.
  if (earlier && (await mergeTree(git, tip, earlier.commit)).tree === tree) return earlier.commit;
  return conflicts
    ? undefined
    : commitTree(git, { tree, parents: [tip], message: landingMessage(step, attempt) });
}

async function addsOnlyTarget(git: Git, head: string, approved: string, tip: string): Promise<boolean> {
  if (!(await git.contains(head, approved))) return false;
  if ((await git.run('rev-list', '--no-merges', head, '--not', approved, tip)) !== '') return false;
  const { tree, conflicts } = await mergeTree(git, approved, await git.run('merge-base', head, tip));
  return !conflicts && tree === (await git.run('rev-parse', `${head}^{tree}`));
}
