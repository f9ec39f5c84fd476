import { Injectable } from '@nestjs/common';
import { attemptKey, HooklineError } from '#contracts';
import { Bus, NoAnswer } from '#engine/bus';
import { CurrentDefinitions } from '#hooks/orchestrator';
import { SessionStreams } from '#sessions/orchestrator';
import type { RemoteWork } from '#tasks/orchestrator';
import { HANDOVER_PATTERN } from '../protocol.js';
import type { HandoverRequest, OrRefusal } from '../protocol.js';

const PATIENCE_MS = { submit: 30_000, look: 5000 };

@Injectable()
export class RemoteAgents implements RemoteWork {
  constructor(
    private readonly bus: Bus,
    private readonly sessions: SessionStreams,
    private readonly definitions: CurrentDefinitions,
  ) {}

  async handOver(task: string, purpose: 'submit' | 'look'): Promise<boolean> {
    if (this.bus.kind === 'in-process') return false;
    const { sessions } = await this.sessions.supervised(task);
    const runs = sessions.flatMap(({ created: { stream: job = '' }, state: { hold }, isAuthor }) =>
      hold && isAuthor ? { job, ...hold } : [],
    );
    const running = runs.findLast(({ state }) => state === 'running');
    if (running?.remote) {
      const isWhole = purpose === 'submit' && (await this.definitions.read()).config.landing !== undefined;
      const answer = await this.ask({ cause: attemptKey(running), isWhole }, PATIENCE_MS[purpose]);
      if (purpose === 'submit' && 'refusal' in answer)
        throw new HooklineError(
          answer.code === 'unavailable' ? answer.code : 'transition-refused',
          `cannot submit task ${task}: ${answer.refusal}`,
        );
    }
    return (running ?? runs.at(-1))?.remote === true;
  }

  private async ask(request: HandoverRequest, patienceMs: number): Promise<OrRefusal<object>> {
    try {
      return (await this.bus.request(HANDOVER_PATTERN, request, patienceMs)) as OrRefusal<object>;
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
      return { code: 'unavailable', refusal: 'the remote worker that has its work does not answer' };
    }
  }
}
