import { Module } from '@nestjs/common';
import { gitExecutor } from '#actions/git';
import { githubExecutor } from '#actions/github';
import type { Service } from '#engine/service';
import { WorkerModule } from '#engine/worker';
import { GithubController } from '#github/git-worker';
import { LandingController, landingExecutor } from '#landing/git-worker';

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
