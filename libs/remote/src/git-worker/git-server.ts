import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { networkInterfaces } from 'node:os';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { HooklineError } from '#contracts';
import { bearerIn, serveStreams, Startup, tokenTest } from '#engine/service';
import { gitEnvironment, NO_HOOKS, sharedFolderAround } from '#git';
import type { Settings } from '#git';
import { Workspace } from '#workspace';
import { ADDRESS_PATTERN, gitProgramOf, REF_HEADER } from '../protocol.js';
import type { Address } from '../protocol.js';

/** Not under the orchestrator's path, since one process may be both. */
const PATH = '/git';
const SERVING: Settings = {
  ...NO_HOOKS,
  'receive.fsckObjects': 'true',
  'receive.autoGc': 'false',
  'receive.denyNonFastForwards': 'false',
  'uploadpack.allowAnySHA1InWant': 'true',
};

/** The user's repository over git's smart HTTP protocol, for the orchestrator alone. */
@Controller()
export class GitServer {
  private readonly secret = randomBytes(32).toString('hex');
  private url?: string;

  constructor(
    private readonly workspace: Workspace,
    startup: Startup,
  ) {
    startup.at('announce', (url) => {
      this.url = reachable(url) + PATH;
    });
  }

  @MessagePattern(ADDRESS_PATTERN)
  address(): Address | undefined {
    return this.url === undefined ? undefined : { url: this.url, secret: this.secret };
  }

  async serve({ method, url, headers, raw }: FastifyRequest, reply: FastifyReply): Promise<void> {
    if (!tokenTest(this.secret)(bearerIn(headers.authorization) ?? ''))
      throw new HooklineError('unauthorized', 'only the orchestrator may call this');
    const program = gitProgramOf(method, url.slice(PATH.length));
    const repository = sharedFolderAround(this.workspace.root);
    if (program === undefined || repository === undefined)
      throw new HooklineError('not-found', 'this is no part of a git repository');
    const ref = headers[REF_HEADER];
    if (program === 'receive-pack' && typeof ref !== 'string')
      throw new HooklineError('forbidden', 'a push needs the lease of a task');

    const isListing = method === 'GET';
    const protocol = String(headers['git-protocol'] ?? '');
    // git refuses to update a hidden ref. The listing hides none, so that a push leaves out what the repository has.
    const onlyRef = isListing || program === 'upload-pack' ? [] : ['refs', 'HEAD', `!${String(ref)}`];
    const git = spawn(
      'git',
      [
        ...onlyRef.flatMap((pattern) => ['-c', `receive.hideRefs=${pattern}`]),
        ...[program, '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), repository],
      ],
      { env: gitEnvironment({ GIT_PROTOCOL: protocol }, SERVING), stdio: ['pipe', 'pipe', 'ignore'] },
    );
    git.on('error', (error) => git.stdout.destroy(error));
    reply.raw.on('close', () => git.kill());
    const body = headers['content-encoding'] === 'gzip' ? [raw, createGunzip()] : [raw];
    pipeline([...body, git.stdin], () => undefined);
    if (isListing && (program === 'receive-pack' || !protocol.includes('version=2')))
      git.stdout.unshift(`${packet(`# service=git-${program}\n`)}0000`);
    await reply
      .type(`application/x-git-${program}-${isListing ? 'advertisement' : 'result'}`)
      .send(git.stdout);
  }
}

export function serveGit(app: NestFastifyApplication): void {
  serveStreams(app.getHttpAdapter().getInstance(), `${PATH}/*`, (request, reply) =>
    app.get(GitServer).serve(request, reply),
  );
}

function packet(text: string): string {
  return (text.length + 4).toString(16).padStart(4, '0') + text;
}

/** A server that listens on every address names one that another container can reach. */
function reachable(url: string): string {
  const addresses = Object.values(networkInterfaces()).flat();
  const own = addresses.find((each) => each?.family === 'IPv4' && !each.internal)?.address ?? '127.0.0.1';
  return url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, `//${own}:`);
}
