import { setTimeout as sleep } from 'node:timers/promises';
import type { Octokit } from '@octokit/rest';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Dispatcher } from 'undici';
import { MIB } from '#contracts';
import type { GithubAddress } from '#contracts';
import { githubApiOf, githubToken, repositoryOf } from '#git';
import type { Git } from '#git';
import { VERSION } from '#workspace';
import { hasStatus } from './failures.js';

export interface GithubClient {
  octokit: Octokit;
  repo: { owner: string; repo: string };
  /** `owner/name` */
  repository: string;
}

type Response = Awaited<ReturnType<Octokit['request']>>;

export const PAGE = { per_page: 100 };

const WRITE_GAP_MS = 1000;
const SILENT = { debug: String, info: String, warn: String, error: String };

/** GitHub's secondary limits punish requests that are sent at once, and writes that are less than a second apart. */
const inTurn = pLimit(1);
let lastWrite = -Infinity;
let proxyAgent: Dispatcher | undefined;

const answers = new LRUCache<string, string>({ maxSize: 32 * MIB, sizeCalculation: ({ length }) => length });

export async function githubClient(address: GithubAddress, git: Git): Promise<GithubClient> {
  const { signal } = git;
  const auth = githubToken();
  const repository = await repositoryOf(address.repository, git);
  const [owner = '', repo = ''] = repository.split('/');
  // This Octokit has no retry plugin, which would repeat a POST without checking whether it had worked.
  const { Octokit } = await import('@octokit/rest');
  const octokit = new Octokit({
    auth,
    baseUrl: await githubApiOf(address.baseUrl, git),
    userAgent: `hookline/${VERSION}`,
    request: { signal, fetch: await fetchThroughProxy() },
    log: SILENT,
  });
  octokit.hook.wrap('request', (send, options) => {
    options.headers['x-github-api-version'] = '2022-11-28';
    // Hookline uses GraphQL only to read.
    const isWrite = options.method !== 'GET' && !options.url.endsWith('/graphql');
    return inTurn(() => (isWrite ? afterWriteGap(async () => send(options), signal) : send(options)));
  });
  return { octokit, repo: { owner, repo }, repository };
}

/** Node's own `fetch` ignores the proxy variables. */
async function fetchThroughProxy(): Promise<unknown> {
  if (!Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name))) return undefined;
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const dispatcher = (proxyAgent ??= new EnvHttpProxyAgent());
  return (url: string, init: object) => fetch(url, { ...init, dispatcher });
}

/** GitHub's 304 does not count towards its hourly limit. */
export function withEtags(client: GithubClient): GithubClient {
  const { hook, request } = client.octokit;
  hook.wrap('request', async (send, options) => {
    if (options.method !== 'GET') return send(options);
    const { url } = request.endpoint.parse(options);
    const known = JSON.parse(answers.get(url) ?? 'null') as Response | null;
    if (known) options.headers['if-none-match'] = known.headers.etag;
    try {
      const response = await send(options);
      // A last page that is full keeps its ETag when another page is added after it.
      const isFull = Array.isArray(response.data) && response.data.length === PAGE.per_page;
      const mayGrow = isFull && !response.headers.link?.includes('rel="next"');
      const isBytes = response.data instanceof ArrayBuffer;
      if (response.headers.etag !== undefined && !mayGrow && !isBytes)
        answers.set(url, JSON.stringify(response));
      return response;
    } catch (error) {
      if (known && hasStatus(error, 304)) return known;
      throw error;
    }
  });
  return client;
}

async function afterWriteGap(write: () => Promise<Response>, signal: AbortSignal): Promise<Response> {
  const wait = lastWrite + WRITE_GAP_MS - performance.now();
  // A timer may fire up to a millisecond early.
  if (wait > 0) await sleep(Math.ceil(wait) + 1, undefined, { signal });
  try {
    return await write();
  } finally {
    lastWrite = performance.now();
  }
}

export async function accessOf(
  { octokit, repo }: GithubClient,
  username: string,
): Promise<{ role?: string; canWrite: boolean }> {
  try {
    const { data } = await octokit.repos.getCollaboratorPermissionLevel({ ...repo, username });
    return { role: data.role_name, canWrite: ['admin', 'write'].includes(data.permission) };
  } catch (error) {
    if (hasStatus(error, 404)) return { canWrite: false };
    throw error;
  }
}

/** A pull request's own `base.sha` does not follow its branch, so the branch is asked for. */
export async function tipOnGithub({ octokit, repo }: GithubClient, branch: string): Promise<string> {
  return (await octokit.repos.getBranch({ ...repo, branch })).data.commit.sha;
}
