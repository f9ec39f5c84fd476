import { Module } from '@nestjs/common';
import { gitExecutor } from '#actions/git';
import { githubExecutor } from '#actions/github';
import type { Service } from '#service';
import { WorkerModule } from '#worker';
import { landingExecutor } from '../../../libs/landing/src/git-worker/executor.js';
import { LandingController } from '../../../libs/landing/src/git-worker/landing.controller.js';
import { GithubController } from './github.controller.js';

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
