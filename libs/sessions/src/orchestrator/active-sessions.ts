import { In } from 'typeorm';
import { Injectable } from '@nestjs/common';
import { ReadModels } from '#engine/http';
import { ActiveSessions } from '#tasks/orchestrator';
import type { Session } from '../api/views.js';
import { SESSIONS } from '../event-store/read-models.js';

@Injectable()
export class StoredActiveSessions implements ActiveSessions {
  constructor(private readonly models: ReadModels) {}

  async read(): Promise<Session[]> {
    const rows = await this.models.of(SESSIONS).findBy({ status: In(['waiting', 'running']) });
    return rows.map(({ state }) => state.session);
  }
}
