import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { CALL_ROLE, HEARTBEAT_MS, installAdvice, runnerOf, SESSION_QUEUE } from '#contracts';
import type { Runner } from '#contracts';
import { DispatcherClient } from '#engine/bus';
import { CurrentDefinitions } from '#hooks/orchestrator';
import type { Agent } from '../api/views.js';

const MAX_BEATS = 4;

/** An agent is available when a worker that is running now has found its runner's program. */
@Injectable()
export class AgentList {
  constructor(
    private readonly definitions: CurrentDefinitions,
    private readonly dispatcher: DispatcherClient,
  ) {}

  async read(): Promise<Agent[]> {
    const { agents, config } = await this.definitions.read();
    const programs = await this.lookFor(Object.values(config.runners).map(({ command }) => command[0] ?? ''));
    const availability = (runner: Runner | undefined): Pick<Agent, 'available' | 'reason'> => {
      if (!programs) return { available: false, reason: 'no agent-spawner is running' };
      if (!runner) return { available: false, reason: 'set defaultRunner in .hookline/config.yaml' };
      return programs[runner.command[0] ?? '']
        ? { available: true }
        : { available: false, reason: installAdvice(runner) };
    };

    const local = agents.map((agent): Agent => ({
      id: `local:${agent.name}`,
      type: 'local',
      ...agent,
      ...availability(runnerOf(config, CALL_ROLE)),
    }));
    const background = Object.entries(config.runners).map(([name, runner]): Agent => ({
      id: `background:${name}`,
      type: 'background',
      name,
      ...availability(runner),
    }));
    return [...local, ...background];
  }

  /** A new runner takes two heartbeats to be looked for. `undefined` when there is no worker. */
  private async lookFor(wanted: string[]): Promise<Record<string, boolean> | undefined> {
    for (let beats = 0; ; beats++) {
      const overview = await this.dispatcher.ask('overview', {});
      if (!overview?.queues.some(({ queue, workers }) => queue === SESSION_QUEUE && workers > 0))
        return undefined;
      if (beats === MAX_BEATS || wanted.every((program) => program in overview.programs))
        return overview.programs;
      await sleep(HEARTBEAT_MS);
    }
  }
}
