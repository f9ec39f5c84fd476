import { z } from 'zod';
import type { RouteTable } from '#engine/api';

const commit = z.string().regex(/^[\da-f]{40}([\da-f]{24})?$/, "must be a commit's full hash");
const lease = z.string().describe('The scoped token of an attempt that holds the task.');

const repository = z.object({
  head: commit,
  prefix: z.string().describe("The workspace's folder in the repository."),
  settings: z
    .record(z.string(), z.string())
    .describe("git's settings with no credentials, by their files' paths."),
  sent: z.record(z.string(), z.base64()).describe('The files of `worktree.send`.'),
  needed: z.array(z.string()).describe('The globs of `worktree.copy` that match something in the workspace.'),
  copy: z.array(z.string()).describe('`worktree.copy`.'),
});
export type Repository = z.infer<typeof repository>;

const sharedWork = z.object({
  task: z.string(),
  branch: z.string(),
  base: z.string().optional(),
  baseCommits: z.array(commit),
  handed: z.object({ commit, head: commit, tree: commit.optional(), merging: commit.optional() }),
  made: z.array(commit),
  foreign: commit.optional(),
});

const handover = z.strictObject({
  lease,
  commit,
  isSnapshot: z.boolean().describe('The commit only records work that is not committed yet.'),
  made: z.array(commit).describe('The commits that were made in the checkout.'),
  since: commit.describe('The handover that the work went on from.'),
});
export type Handover = Omit<z.infer<typeof handover>, 'lease'>;

export const REMOTE_ROUTES = {
  'GET /v1/repository': {
    operation: 'Repository.describe',
    summary: 'Internal: read what a remote worker needs for its copy of the repository',
    allow: 'work',
    answer: repository,
  },
  'POST /v1/repository/checkouts': {
    operation: 'Repository.checkOut',
    summary: "Internal: read where a remote worker's checkout of a task goes on from",
    allow: 'work',
    body: z.strictObject({ lease }),
    answer: sharedWork,
  },
  'POST /v1/repository/handovers': {
    operation: 'Repository.handOver',
    summary: "Internal: record what a remote worker has pushed as its task's work",
    allow: 'work',
    body: handover,
    largeBody: true,
    answer: z.object({}),
  },
} satisfies RouteTable;
