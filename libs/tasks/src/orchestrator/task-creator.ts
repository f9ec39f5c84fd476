import { Injectable } from '@nestjs/common';
import { boardStream, HooklineError, streamName, taskSubject } from '#contracts';
import type { AttachedHooks, JsonObject } from '#contracts';
import { CommandRunner } from '#engine/commands';
import type { Decided } from '#engine/commands';
import { requireRight, scopedId } from '#engine/http';
import type { Caller } from '#engine/http';
import { readAttachedHooks, SourceFile } from '#hooks';
import type { Owner } from '#hooks';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { BOARD } from '../board-decider.js';
import { isChainFact } from '../board.js';
import type { BoardFact } from '../board.js';
import { addChain } from '../chain-decisions.js';
import type { NewChain } from '../chain-decisions.js';
import { addTasks } from '../task-changes.js';
import type { NewTask, TaskToAdd } from '../task-changes.js';
import { Boards } from './boards.js';
import { callingAgent } from './calling-agent.js';
import { ChainWorkflows } from './chain-workflows.js';
import type { ChainWorkflow } from './chain-workflows.js';
import { Dependencies } from './dependencies.js';

@Injectable()
export class TaskCreator {
  constructor(
    private readonly runner: CommandRunner,
    private readonly definitions: CurrentDefinitions,
    private readonly boards: Boards,
    private readonly workflows: ChainWorkflows,
    private readonly dependencies: Dependencies,
  ) {}

  async task(caller: Caller, task: NewTask<JsonObject>, imported?: true): Promise<Decided<BoardFact>> {
    const subject = taskSubject(task.id, task.chainId);
    const hooks = await this.checkedHooks(caller, { kind: 'task', subject }, task.hooks);
    return this.runner.run(BOARD, caller, {
      stream: boardStream(task.id, task.chainId),
      gather: async ({ board, version }, now) => {
        const workflow = version === 0 ? await this.workflowFor(caller) : undefined;
        const input = {
          ...task,
          hooks,
          imported,
          dependsOn: task.dependsOn && (await this.dependencies.resolve(board, subject, task.dependsOn)),
          addedBy: caller.scope?.cause,
          addedByAgent: callingAgent(caller)?.name,
          workflowId: workflow?.id,
          requestId: workflow?.requestId,
        };
        if (workflow) await this.attachNewChain(caller, addTasks(board, [input], now));
        return { do: 'add-tasks', tasks: [input] };
      },
    });
  }

  /** Imports, in one commit, those tasks that the chain lacks. A task may depend on those before it. */
  importInto(caller: Caller, chainId: string, given: NewTask<JsonObject>[]): Promise<Decided<BoardFact>> {
    return this.runner.run(BOARD, caller, {
      stream: streamName('chain', chainId),
      gather: async ({ board }) => {
        const tasks: TaskToAdd[] = [];
        const earlier = new Set<string>();
        for (const task of given.filter(({ id }) => !board.tasks.has(id))) {
          const subject = taskSubject(task.id, chainId);
          tasks.push({
            ...task,
            chainId,
            imported: true,
            hooks: await this.checkedHooks(caller, { kind: 'task', subject }, task.hooks),
            dependsOn:
              task.dependsOn && (await this.dependencies.resolve(board, subject, task.dependsOn, earlier)),
          });
          earlier.add(subject);
        }
        return { do: 'add-tasks', tasks };
      },
    });
  }

  async chain(caller: Caller, chain: NewChain<JsonObject>, imported?: true): Promise<Decided<BoardFact>> {
    const hooks = await this.checkedHooks(caller, { kind: 'chain', subject: chain.id }, chain.hooks);
    // A chain can depend only on older ones, so dependencies never form a cycle.
    const dependsOn = [...new Set(chain.dependsOn)];
    const existing = await this.boards.chains(dependsOn);
    const unknown = dependsOn.find((id) => !existing.has(id));
    if (unknown !== undefined)
      throw new HooklineError('not-found', `there is no chain ${unknown} to depend on; add it first`);

    const workflow = await this.workflowFor(caller, chain.workflowId);
    const input = {
      ...chain,
      hooks,
      imported,
      dependsOn,
      workflowId: workflow?.id,
      requestId: chain.requestId ?? workflow?.requestId,
    };
    return this.runner.run(BOARD, caller, {
      stream: streamName('chain', chain.id),
      gather: async ({ board }, now) => {
        if (workflow) await this.attachNewChain(caller, addChain(board, input, now));
        return { do: 'add-chain', chain: input };
      },
    });
  }

  private async workflowFor(caller: Caller, named?: string): Promise<ChainWorkflow | undefined> {
    if (named !== undefined) return this.workflows.require(named);
    const own = scopedId(caller, 'workflowId');
    const workflow = own === undefined ? undefined : await this.workflows.find(own);
    return workflow?.status === 'active' || workflow?.status === 'paused' ? workflow : undefined;
  }

  /**
   * The workflow learns of a chain before the chain exists, so that no gate can open without having seen it. `facts` are
   * those of a trial of the rule, so a command that will be refused attaches nothing.
   */
  private async attachNewChain(caller: Caller, facts: BoardFact[]): Promise<void> {
    const chain = facts.find(isChainFact)?.data.chain;
    if (chain?.workflowId !== undefined) await this.workflows.attach(caller, chain.workflowId, chain.id);
  }

  private async checkedHooks(
    caller: Caller,
    owner: Owner,
    written?: JsonObject,
  ): Promise<AttachedHooks | undefined> {
    if (written === undefined) return undefined;
    if (caller.scope) throw new HooklineError('forbidden', "a hook's or agent's token cannot attach hooks");
    requireRight(caller, 'admin', 'attaching hooks');
    const file = SourceFile.of('hooks', written);
    const hooks = readAttachedHooks(file, file.content, ['hooks'], owner, await this.definitions.read());
    const errors = file.messages('error');
    if (errors.length > 0) throw new HooklineError('invalid-request', `in hooks, ${errors.join('; ')}`);
    return hooks;
  }
}
