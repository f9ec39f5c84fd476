import { In } from 'typeorm';
import { Injectable } from '@nestjs/common';
import { canonicalRole } from '#contracts';
import { ReadModels } from '#engine/http';
import { WorkflowPlaces } from '#sessions/orchestrator';
import { WORKFLOWS } from '../event-store/read-models.js';
import { hasWorkflowEnded } from '../workflow.js';
import { Workflows } from './workflows.js';

@Injectable()
export class WorkflowRoles implements WorkflowPlaces {
  constructor(
    private readonly models: ReadModels,
    private readonly workflows: Workflows,
  ) {}

  async require(id: string): Promise<void> {
    await this.workflows.require(id);
  }

  async open(): Promise<string[]> {
    await this.models.catchUp();
    const rows = await this.models
      .of(WORKFLOWS)
      .find({ where: { status: In(['active', 'paused']) }, order: { position: 'ASC' } });
    return rows.map(({ key }) => key);
  }

  async spawns(id: string, role: string): Promise<boolean> {
    const stages = (await this.workflows.find(id))?.definition.stages ?? [];
    return stages.some((stage) => stage.hooks.agent && canonicalRole(stage.role ?? '') === role);
  }

  async endOf(id: string): Promise<string | undefined> {
    const workflow = await this.workflows.find(id);
    return workflow && hasWorkflowEnded(workflow) ? workflow.status : undefined;
  }
}
