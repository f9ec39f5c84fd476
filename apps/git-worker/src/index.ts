import { Module } from '@nestjs/common';
import { gitExecutor } from '#actions/git';
import { githubExecutor } from '#actions/github';
import { landingExecutor } from '#actions/landing';
import type { Service } from '#service';
import { WorkerModule } from '#worker';
import { GithubController } from './github.controller.js';
import { LandingController } from './landing.controller.js';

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
