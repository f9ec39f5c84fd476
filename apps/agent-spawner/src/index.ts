import { Module } from '@nestjs/common';
import { agentExecutor } from '#actions/agent';
import { mcpExecutor } from '#actions/mcp';
import { spawnAgentExecutor } from '#actions/spawn-agent';
import type { Service } from '#service';
import { WorkerModule } from '#worker';
import { sessionExecutor } from './session-executor.js';

@Module({
  imports: [
    WorkerModule.running('agent-spawner', [
      spawnAgentExecutor,
      agentExecutor,
      mcpExecutor(),
      sessionExecutor,
    ]),
  ],
})
class AgentSpawnerModule {}

export const service: Service = { module: AgentSpawnerModule, usesStore: false, usesWorkspace: true };
