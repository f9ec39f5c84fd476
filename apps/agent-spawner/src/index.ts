import { Module } from '@nestjs/common';
import { agentExecutor } from '#actions/agent';
import { mcpExecutor, McpPool } from '#actions/mcp';
import { spawnAgentExecutor } from '#actions/spawn-agent';
import { handOverHooks } from '#agent-hooks/agent-spawner';
import type { Service } from '#engine/service';
import { WorkerModule } from '#engine/worker';
import { sessionExecutor, ToolsController } from '#sessions/agent-spawner';

const pool = new McpPool();

@Module({
  imports: [
    WorkerModule.running('agent-spawner', [
      spawnAgentExecutor,
      agentExecutor,
      mcpExecutor(pool),
      sessionExecutor(handOverHooks),
    ]),
  ],
  controllers: [ToolsController],
  providers: [{ provide: McpPool, useValue: pool }],
})
class AgentSpawnerModule {}

export const service: Service = { module: AgentSpawnerModule, usesStore: false, usesWorkspace: true };
