import { Module } from '@nestjs/common';
import { agentExecutor } from '#actions/agent';
import { mcpExecutor, McpPool } from '#actions/mcp';
import { spawnAgentExecutor } from '#actions/spawn-agent';
import type { Service } from '#service';
import { WorkerModule } from '#worker';
import { sessionExecutor } from './session-executor.js';
import { ToolsController } from './tools.controller.js';

const pool = new McpPool();

@Module({
  imports: [
    WorkerModule.running('agent-spawner', [
      spawnAgentExecutor,
      agentExecutor,
      mcpExecutor(pool),
      sessionExecutor,
    ]),
  ],
  controllers: [ToolsController],
  providers: [{ provide: McpPool, useValue: pool }],
})
class AgentSpawnerModule {}

export const service: Service = { module: AgentSpawnerModule, usesStore: false, usesWorkspace: true };
