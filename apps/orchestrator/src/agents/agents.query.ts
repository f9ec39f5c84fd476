import { Query, QueryHandler } from '@nestjs/cqrs';
import type { IQueryHandler } from '@nestjs/cqrs';
import { DispatcherClient } from '#bus';
import { CALL_ROLE, installAdvice, runnerOf, SESSION_QUEUE } from '#contracts';
import type { Agent, Page, Runner } from '#contracts';
import { DefinitionsInForce } from '../deciding/definitions-in-force.js';

export class ListAgents extends Query<Page<Agent>> {}

/** An agent is available when a worker that is running now has found its runner's program. */
@QueryHandler(ListAgents)
export class ListAgentsHandler implements IQueryHandler<ListAgents> {
  constructor(
    private readonly definitions: DefinitionsInForce,
    private readonly dispatcher: DispatcherClient,
  ) {}

  async execute(): Promise<Page<Agent>> {
    const [{ agents, config }, overview] = await Promise.all([
      this.definitions.read(),
      this.dispatcher.ask('overview', {}),
    ]);
    const isServed = overview?.queues.some(({ queue, workers }) => queue === SESSION_QUEUE && workers > 0);
    const availability = (runner: Runner | undefined): Pick<Agent, 'available' | 'reason'> => {
      if (!isServed) return { available: false, reason: 'no agent-spawner is running' };
      if (!runner) return { available: false, reason: 'set defaultRunner in .hookline/config.yaml' };
      return overview?.programs.includes(runner.command[0] ?? '')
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
    return { items: [...local, ...background], next: null };
  }
}
