import { Module } from '@nestjs/common';
import { gitExecutor } from '#actions/git';
import { githubExecutor } from '#actions/github';
import type { Service } from '#service';
import { WorkerModule } from '#worker';

@Module({
  imports: [WorkerModule.running('git-worker', [gitExecutor, githubExecutor])],
})
class GitWorkerModule {}

export const service: Service = { module: GitWorkerModule, usesStore: false, usesWorkspace: true };
