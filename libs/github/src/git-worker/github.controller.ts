import { Controller } from '@nestjs/common';
import type { OnModuleDestroy } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { readGithub } from './read-github.js';
import { GITHUB_PATIENCE_MS, GITHUB_PATTERN } from '../reads.js';
import type { GithubAnswer, GithubRead } from '../reads.js';
import { Git } from '#git';
import { Workspace } from '#workspace';

/** Leaves time to say that GitHub did not answer, before the orchestrator gives up. */
const TIMEOUT_MS = GITHUB_PATIENCE_MS - 5000;

@Controller()
export class GithubController implements OnModuleDestroy {
  private readonly reading = new Set<AbortController>();

  constructor(private readonly workspace: Workspace) {}

  @MessagePattern(GITHUB_PATTERN)
  async read(request: GithubRead): Promise<GithubAnswer> {
    const stop = new AbortController();
    const timer = setTimeout(() => {
      stop.abort(new Error('it took too long'));
    }, TIMEOUT_MS);
    this.reading.add(stop);
    try {
      return await readGithub(new Git(this.workspace.root, stop.signal), request);
    } finally {
      clearTimeout(timer);
      this.reading.delete(stop);
    }
  }

  onModuleDestroy(): void {
    for (const stop of this.reading) stop.abort();
  }
}
