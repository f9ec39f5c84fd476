export type GithubAddress = { baseUrl?: string; repository?: string };

/** `poll` is in milliseconds. */
export type GithubSettings = GithubAddress & { issues?: { label: string }; poll?: number };

export function pollInterval({ poll = 60_000 }: GithubSettings): number {
  return poll;
}
