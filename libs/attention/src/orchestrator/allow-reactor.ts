import { parseTaskName } from '#contracts';
import type { HooklineEvent } from '#contracts';
import { RouteBus } from '#engine/http';
import { isRefusal, Reacts } from '#engine/reactor';
import type { Reactor } from '#engine/reactor';
import { derivedId } from '#engine/store';
import { EXECUTION_ROUTES } from '#hooks/api';
import { QUESTION_ROUTES } from '#sessions/api';
import { TASK_ROUTES } from '#tasks/api';
import type { Release } from '../sandbox-refusals.js';
import { AttentionList } from './attention-list.js';

/** Lets work go on once what the sandbox refused it is allowed, whether by `hookline allow` or by an edit of the file. */
@Reacts({ name: 'going on with what is allowed' })
export class AllowReactor implements Reactor {
  constructor(
    private readonly list: AttentionList,
    private readonly routes: RouteBus,
  ) {}

  /** A run that began before the person allowed it stalls afterwards. */
  notice({ type }: HooklineEvent): boolean {
    return type === 'hook:configured' || type === 'attention:raised';
  }

  async pass(): Promise<undefined> {
    for (const release of (await this.list.survey()).releases) {
      await this.goOn(release).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
      });
    }
  }

  /** The command takes effect once for each reason, so work that stops again is left to a person. */
  private async goOn({ remedy, key, allowed }: Release): Promise<void> {
    const caller = { user: 'hookline', commandId: derivedId('allowed', key) };
    if (remedy.kind === 'move-task' && (remedy.verb === 'retry' || remedy.verb === 'start')) {
      const { taskId: id, chainId: chain } = parseTaskName(remedy.id);
      const input = { caller, id, verb: remedy.verb, body: {}, query: {} };
      await (chain === undefined
        ? this.routes.send(TASK_ROUTES, 'POST /v1/tasks/:id/:verb', input)
        : this.routes.send(TASK_ROUTES, 'POST /v1/tasks/:chain/:id/:verb', { ...input, chain }));
    } else if (remedy.kind === 'answer') {
      const text = `A person has allowed ${allowed.map(({ kind, value }) => `${kind} ${value}`).join(', ')}. Try again.`;
      await this.routes.send(QUESTION_ROUTES, 'POST /v1/questions/:id/answer', {
        caller,
        id: remedy.id,
        body: { text },
      });
    } else if (remedy.kind === 'retry-execution') {
      await this.routes.send(EXECUTION_ROUTES, 'POST /v1/executions/:id/retry', {
        caller,
        id: remedy.id,
        body: {},
      });
    }
  }
}
