import { Module } from '@nestjs/common';
import { agentExecutor } from '#actions/agent';
import { mcpExecutor, McpPool } from '#actions/mcp';
import { spawnAgentExecutor } from '#actions/spawn-agent';
import type { Service } from '#engine/service';
import { WorkerModule } from '#engine/worker';
import { handOverHooks } from '../../../libs/agent-hooks/src/agent-spawner/hand-over.js';
import { sessionExecutor } from '../../../libs/sessions/src/agent-spawner/session-executor.js';
import { ToolsController } from '../../../libs/sessions/src/agent-spawner/tools.controller.js';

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
