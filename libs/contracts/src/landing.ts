export const LANDING_STRATEGIES = ['merge', 'squash'] as const;

export type Landing = {
  into: string;
  /** Durations are milliseconds. A command that fails is run up to `retry` more times. */
  verify: { command: string; timeout: number; retry: number }[];
  /** `verify: none`: an agent's approval may land work that nothing has tested. */
  allowsUntested?: true;
  /** Patterns that add to the protected paths, or with `!` take from them. */
  protect?: string[];
  /** For the files that a glob matches, how a conflict is resolved: `both`, `none`, or a command. */
  resolve?: Record<string, string>;
  strategy: (typeof LANDING_STRATEGIES)[number];
  batch: number;
  push: boolean;
  /** `chain`: a chain's tasks collect on its branch, and land as one. Default: `task`. */
  per?: 'task' | 'chain';
  via?: 'local' | 'pull-request';
};

/** A chain's branch must hold `commit` and none of `dropped`. With no `commit`, it begins anew at `target`. */
export type BranchOfChain = { name: string; target: string; commit?: string; dropped: string[] };

export function usesPullRequests(landing: Landing | undefined): landing is Landing & { via: 'pull-request' } {
  return landing?.via === 'pull-request';
}

export function targetOf(chain: { metadata: { branch?: unknown } } | undefined, { into }: Landing): string {
  return typeof chain?.metadata.branch === 'string' ? chain.metadata.branch : into;
}
