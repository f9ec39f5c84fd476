export type OpenedPullRequest = {
  /** `owner/name` */
  repository: string;
  prNumber: number;
  branch: string;
  baseBranch: string;
  commitHash: string;
  title: string;
  url: string;
};

/** The webhook and the `create-pr` action give this event the same id, so it is stored once. */
export function pullRequestCreated(pull: OpenedPullRequest): {
  id: string;
  type: string;
  subject: string;
  data: OpenedPullRequest & { operation: string };
} {
  const subject = `${pull.repository}#${pull.prNumber}`;
  return {
    id: `github:${subject.toLowerCase()}:opened`,
    type: 'git:pull-request-created',
    subject,
    data: { operation: 'pull-request-created', ...pull },
  };
}
