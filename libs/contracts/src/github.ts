export type GithubAddress = { baseUrl?: string; repository?: string };

/** The `github` setting. `poll` is in milliseconds. */
export type GithubSettings = GithubAddress & { issues?: { label: string }; poll?: number };

export function pollInterval({ poll = 60_000 }: GithubSettings): number {
  return poll;
}
