import { Module } from '@nestjs/common';
import { isAgentEvent, messageOf, SESSION_QUEUE } from '#contracts';
import type { Config, JsonObject } from '#contracts';
import type { Service } from '#engine/service';
import { ActionFailure, WorkerModule } from '#engine/worker';
import type { Executor } from '#engine/worker';
import type { VerifyStep } from '#landing';
import { withTaskPlaces } from '#workspace';
import { HandoverController, RemoteTasks, untilAnswered } from './remote-tasks.js';
import type { RepositoryCopy } from './repository-copy.js';

/** A remote worker's executors, by what they need of the repository. */
export interface RemoteExecutors {
  inWorktree?: Executor[];
  trials?: Executor[];
  others?: Executor[];
}

const CHECKOUT_RETRY_MS = 30_000;

export function remoteWorker(
  name: string,
  copy: RepositoryCopy,
  { inWorktree = [], trials = [], others = [] }: RemoteExecutors,
): Service {
  const tasks = new RemoteTasks(copy);
  const executors = [
    ...inWorktree.map((executor) => withTask(executor, tasks)),
    ...trials.map((executor) => withCommits(executor, copy)),
    ...others,
  ];

  @Module({
    imports: [WorkerModule.running(name, executors)],
    controllers: [HandoverController],
    providers: [{ provide: RemoteTasks, useValue: tasks }],
  })
  class RemoteWorkerModule {}

  return { module: RemoteWorkerModule, usesStore: false, usesWorkspace: true };
}

/** Between the two exchanges with the user's repository, the executor works as it does there. */
function withTask(executor: Executor, tasks: RemoteTasks): Executor {
  const isSession = executor.type === SESSION_QUEUE;
  return {
    ...executor,
    prepare: async (fields, attempt) => {
      const settings = (isSession ? fields.worktree : fields.worktreeSettings) as Config['worktree'];
      await tasks.enter(attempt, settings).catch((error: unknown) => {
        throw withoutBlame(error, isSession && { setup: settings.setup, blame: { on: 'target' } });
      });
      attempt.variables = withTaskPlaces(attempt.variables, attempt.workspace);
      await executor.prepare?.(fields, attempt);
    },
    // A session has recorded its files by itself, and so will the agent whose call a command answers.
    finish: (attempt) =>
      tasks.leave(attempt, { withFiles: !isSession && !isAgentEvent(attempt.variables.triggerType) }),
  };
}

/** A checkout that this machine cannot make is no fault of the task's, so its session or command waits and is tried again. */
function withoutBlame(error: unknown, session: JsonObject | false): ActionFailure {
  return session
    ? new ActionFailure(messageOf(error), session)
    : new ActionFailure(messageOf(error), undefined, { postponed: true, retryAfter: CHECKOUT_RETRY_MS });
}

function withCommits(executor: Executor, copy: RepositoryCopy): Executor {
  return {
    ...executor,
    prepare: (fields, { signal }) =>
      untilAnswered(signal, () =>
        copy.update(
          signal,
          (fields as VerifyStep).entries.map(({ commit }) => commit),
        ),
      ),
  };
}
