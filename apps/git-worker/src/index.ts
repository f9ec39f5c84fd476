import { Module } from '@nestjs/common';
import { gitExecutor } from '#actions/git';
import { githubExecutor } from '#actions/github';
import type { Service } from '#engine/service';
import { WorkerModule } from '#engine/worker';
import { GithubController } from '../../../libs/github/src/git-worker/github.controller.js';
import { landingExecutor } from '../../../libs/landing/src/git-worker/executor.js';
import { LandingController } from '../../../libs/landing/src/git-worker/landing.controller.js';

@Module({
  imports: [WorkerModule.running('git-worker', [gitExecutor, githubExecutor, landingExecutor])],
  controllers: [GithubController, LandingController],
})
class GitWorkerModule {}

export const service: Service = { module: GitWorkerModule, usesStore: false, usesWorkspace: true };

@Module({ controllers: [LandingController] })
class RepositoryModule {}

/** Only answers questions about the repository, for a command that reads the store of a stopped server. */
export const repositoryService: Service = { ...service, module: RepositoryModule };
