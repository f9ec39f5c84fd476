import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { adoptWork, filesMatching, globsThatMatch, Origin, shareWork, Worktree } from '#checkouts/git';
import type { SharedWork } from '#checkouts/git';
import { attemptKey, HooklineError, isInStream, KIB } from '#contracts';
import { DispatcherClient } from '#engine/bus';
import { confinementVariables } from '#engine/worker';
import { Git, setRefs } from '#git';
import { Workspace } from '#workspace';
import type { Handed } from '#workspace';
import type { Repository } from '../api/routes.js';
import {
  DESCRIBE_PATTERN,
  incomingRef,
  LEASE_ENDED,
  RECEIVE_PATTERN,
  refusalOf,
  SHARE_PATTERN,
} from '../protocol.js';
import type { DescribeRequest, OrRefusal, ReceiveRequest, ShareRequest } from '../protocol.js';

const TIMEOUT_MS = 60_000;
const SENT_BYTES = 256 * KIB;

/** What remote workers read from the user's repository, and write to it. */
@Controller()
export class RepositoryController {
  constructor(
    private readonly workspace: Workspace,
    private readonly dispatcher: DispatcherClient,
  ) {}

  @MessagePattern(DESCRIBE_PATTERN)
  describe(request: DescribeRequest): Promise<OrRefusal<Repository>> {
    return describe(this.git(), request).catch(refusalOf);
  }

  @MessagePattern(SHARE_PATTERN)
  share({ task, point, ...settings }: ShareRequest): Promise<OrRefusal<SharedWork & { task: string }>> {
    return shareWork(this.git().withEnv(confinementVariables(settings)), this.workspace, task, point).then(
      (work) => ({ ...work, task }),
      refusalOf,
    );
  }

  /**
   * The lease is checked under the worktree's lock. A later author's first step takes that lock too, so it either sees this
   * handover, or has already ended the lease.
   */
  @MessagePattern(RECEIVE_PATTERN)
  receive(request: ReceiveRequest): Promise<OrRefusal<object>> {
    const { task, attempt, commit, since, made } = request;
    const worktree = new Worktree(this.workspace, task);
    const env = { ...confinementVariables(request), HOOKLINE_CAUSE: attemptKey(attempt) };
    return worktree
      .locked(this.git().withEnv(env), async (git) => {
        const latest = worktree.record.handed?.commit;
        if (latest === commit) return {};
        const lease = await this.dispatcher.ask('lease', attempt);
        if (!lease) throw new HooklineError('unavailable', 'no dispatcher is answering');
        if (lease.task !== task) throw new HooklineError('forbidden', LEASE_ENDED);
        // An agent's work outranks what was done to the task beside it, and a command's does not.
        if (latest !== since && !isInStream({ stream: attempt.job }, 'session'))
          throw new HooklineError('forbidden', "the task's work has changed meanwhile");
        if ((await git.commitOf(incomingRef(task))) !== commit)
          throw new HooklineError('unavailable', `the commit ${commit} is not the last that was pushed`);
        await adoptWork(git, worktree, { handed: await handedOf(git, request), made });
        await setRefs(git, { [incomingRef(task)]: undefined });
        return {};
      })
      .catch(refusalOf);
  }

  private git(): Git {
    return new Git(this.workspace.root, AbortSignal.timeout(TIMEOUT_MS));
  }
}

async function handedOf(git: Git, { commit, isSnapshot }: ReceiveRequest): Promise<Handed> {
  if (!isSnapshot) return { commit, head: commit };
  const [tree, head = commit, merging] = await git.lines('rev-parse', `${commit}^{tree}`, `${commit}^@`);
  return { commit, head, tree, merging };
}

async function describe(git: Git, { copy, send }: DescribeRequest): Promise<Repository> {
  const origin = await Origin.of(git);
  const head = await git.commitOf('HEAD');
  if (head === undefined) throw new Error('the repository has no commit yet');
  if (await origin.main.ask('grep', '-l', 'filter=lfs', head, '--', ':(glob)**/.gitattributes'))
    throw new Error('the repository uses Git LFS, whose files cannot reach a remote worker');

  const sent: Repository['sent'] = {};
  let bytes = 0;
  for (const { path, kind } of await filesMatching(git.cwd, [...send, '!.git'])) {
    if (kind === 'folder') continue;
    const content = await readFile(join(git.cwd, path));
    if ((bytes += content.length) > SENT_BYTES)
      throw new Error(`the files of worktree.send are together over the limit of ${SENT_BYTES / KIB} KiB`);
    sent[path] = content.toString('base64');
  }
  const needed = await globsThatMatch(git.cwd, copy);
  return {
    head,
    prefix: relative(origin.main.cwd, git.cwd),
    settings: origin.filesOfCopy,
    sent,
    needed,
    copy,
  };
}
