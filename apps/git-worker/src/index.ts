import { Module } from '@nestjs/common';
import { gitExecutor } from '#actions/git';
import { githubExecutor } from '#actions/github';
import type { Service } from '#engine/service';
import { WorkerModule } from '#engine/worker';
import { GithubController } from '#github/git-worker';
import { LandingController, landingExecutor, trialExecutor } from '#landing/git-worker';
import { GitServer, RepositoryController, serveGit } from '#remote/git-worker';

@Module({
  imports: [
    WorkerModule.running('git-worker', [gitExecutor, githubExecutor, landingExecutor, trialExecutor]),
  ],
  controllers: [GithubController, GitServer, LandingController, RepositoryController],
})
class GitWorkerModule {}

export const service: Service = {
  module: GitWorkerModule,
  usesStore: false,
  usesWorkspace: true,
  configure: serveGit,
};

@Module({ controllers: [LandingController] })
class RepositoryModule {}

/** Only answers questions about the repository, for a command that reads the store of a stopped server. */
export const repositoryService: Service = { module: RepositoryModule, usesStore: false, usesWorkspace: true };
